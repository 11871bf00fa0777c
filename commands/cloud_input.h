/* Reading a cloud from the command line: a file of points, or a depth image. */
#ifndef COMMANDS_CLOUD_INPUT_H
#define COMMANDS_CLOUD_INPUT_H

#include "commands/work.h"

#include <pointcell/files.h>

/* A row for the options of a command that reads clouds. */
#define INTRINSICS_OPTION                                                                          \
    {                                                                                              \
        "--intrinsics", "FILE", &path_value, ARGUMENT(intrinsics_path),                            \
            "for depth PNGs: fx fy cx cy units_per_metre"                                          \
    }

/* Reads each of the command's files onto its shelf, with its colour image if it has one. */
enum exit_status read_clouds(struct work *work, pcell_cloud *clouds[]);

/* Whether read_clouds() takes this one of the command's files for a depth image. */
bool is_depth_image(const struct arguments *arguments, size_t file);

#endif
