/* For a program that runs a StarPU of its own. pointcell.h leaves this header out, since it needs
 * StarPU's: `pkg-config pointcell-starpu` names the StarPU that the library was built with.
 *
 * Sharing the runtime takes no call. If starpu_init() comes before the library's first work, that
 * runs as tasks on the program's workers. pcell_shutdown() tells the rest.
 */
#ifndef POINTCELL_STARPU_H
#define POINTCELL_STARPU_H

#include <pointcell/dispatch.h>

#include <starpu.h>

/* Makes a buffer of a data handle: a vector, a variable, or a matrix without padding.
 *
 * As starpu_data_acquire() does, this waits for the earlier tasks on the handle and brings its
 * content to main memory; later tasks that conflict with `mode` wait for pcell_buffer_free(). It
 * cannot be called from a task or a callback, and a handle that is read must have a value.
 *
 * `mode` is STARPU_R, STARPU_W or STARPU_RW. With STARPU_R the buffer can have no output role, and
 * pcell_buffer_write() gives NULL; in return, devices read a vector from the handle's own copies,
 * and leave them there for the program's tasks. */
PCELL_API pcell_status pcell_buffer_acquire(starpu_data_handle_t handle,
                                            enum starpu_data_access_mode mode,
                                            pcell_buffer **buffer);

#endif
