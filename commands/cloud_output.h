/* Writing a cloud from the command line. */
#ifndef COMMANDS_CLOUD_OUTPUT_H
#define COMMANDS_CLOUD_OUTPUT_H

#include "commands/command.h"

#include <pointcell/files.h>

/* Before any work: complains if this build cannot write the format that the output asks for. */
enum exit_status check_cloud_format(const struct arguments *arguments);

/* Complains if the output would replace the first file, and leave out a part of it. */
enum exit_status check_replacement(const struct arguments *arguments, const pcell_cloud *cloud);

struct chosen_rows {
    size_t *items; /* NULL for all. */
    size_t count;
};

/* Writes the output, and warns of what it leaves out. `transform` may be NULL. */
enum exit_status write_cloud(const struct arguments *arguments, const pcell_cloud *cloud,
                             const pcell_transform *transform, struct chosen_rows rows,
                             pcell_write_report *report);

#endif
