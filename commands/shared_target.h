/* A target that is prepared once for all the jobs that register to its file. */
#ifndef COMMANDS_SHARED_TARGET_H
#define COMMANDS_SHARED_TARGET_H

#include "commands/work.h"

#include <pointcell/files.h>

/* `cloud` is from that file's shelf. The options have no objective. */
enum exit_status register_to_shared(struct work *work, pcell_points source, size_t file,
                                    const pcell_cloud *cloud,
                                    const pcell_registration_options *options,
                                    pcell_registration *result);

#endif
