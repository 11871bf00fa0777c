#ifndef RUNTIME_BUFFER_H
#define RUNTIME_BUFFER_H

#include <pointcell/dispatch.h>

#include <starpu.h>
#include <sys/queue.h>

/* CPU segments use `data` directly, which is always current: devices only read through the
 * lasting handle, and their results are copied home before the round ends. */
struct pcell_buffer {
    void *data;
    size_t bytes;
    bool owns_data;
    _Atomic(starpu_data_handle_t) handle; /* NULL until a device reads the whole buffer. */
    LIST_ENTRY(pcell_buffer) with_handles;

    starpu_data_handle_t acquired; /* The host program's handle, if `data` is its content. */
    bool is_read_only;
    bool shares_copies; /* Devices read through that handle, so we need none of our own. */
};

/* The buffer's lasting handle. Needs a hold on the engine. */
starpu_data_handle_t buffer_handle(pcell_buffer *buffer);

/* Does that memory node hold a current copy? Needs a hold too. */
bool buffer_is_on(const pcell_buffer *buffer, unsigned node);

/* Gives up every lasting handle, before StarPU stops. */
void buffer_drop_all_handles(void);

#endif
