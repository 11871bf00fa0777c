/* The units of clouds, and the warnings for those that cannot be measured or compared. */
#ifndef COMMANDS_UNITS_H
#define COMMANDS_UNITS_H

#include "commands/command.h"

#include <pointcell/files.h>

/* The unit of length of one of the command's files; NULL if it states none. */
const char *length_unit(const struct arguments *arguments, size_t file, const pcell_cloud *cloud);

/* Goes by the unit that the file states, or else by the numbers. */
void warn_if_degrees(const char *path, const pcell_cloud *cloud);

/* `points` has a stride that is not 0. */
void warn_if_like_degrees(const char *path, pcell_points points);

/* For the command's two files. */
void warn_of_different_systems(const struct arguments *arguments, pcell_cloud *const clouds[2]);

#endif
