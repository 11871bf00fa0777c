/* Writing a cloud after a registration. */
#ifndef CLI_MOVED_CLOUD_H
#define CLI_MOVED_CLOUD_H

#include "cli/messages.h"

#include <pointcell/files.h>

enum exit_status write_moved_cloud(const char *path, const pcell_cloud *cloud,
                                   const pcell_transform *transform);

#endif
