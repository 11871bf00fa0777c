#include "runtime/buffer.h"

#include "runtime/engine.h"
#include "runtime/guest.h"
#include "support/error.h"
#include "support/memory.h"

#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, pcell_buffer) with_handles = LIST_HEAD_INITIALIZER(with_handles);

pcell_status pcell_buffer_wrap(const void *data, size_t bytes, pcell_buffer **buffer)
{
    if (!buffer)
        return FAIL(PCELL_ERROR_ARGUMENT, "the place for the buffer is NULL");
    *buffer = NULL;
    if (!data && bytes > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "cannot wrap %zu bytes at a NULL pointer", bytes);
    *buffer = memory_zeroed(1, sizeof **buffer);
    if (!*buffer)
        return PCELL_ERROR_MEMORY;
    (*buffer)->data = (void *)data;
    (*buffer)->bytes = bytes;
    return PCELL_OK;
}

pcell_status pcell_buffer_create(size_t bytes, pcell_buffer **buffer)
{
    TRY(pcell_buffer_wrap(NULL, 0, buffer));
    void *data = memory_aligned(bytes, 1);
    if (!data) {
        memory_free(*buffer);
        *buffer = NULL;
        return PCELL_ERROR_MEMORY;
    }
    (*buffer)->data = data;
    (*buffer)->bytes = bytes;
    (*buffer)->owns_data = true;
    return PCELL_OK;
}

/* Of an ordinary vector, StarPU would keep the device's memory for another of the very same size,
 * until the card is full. Needs the mutex. */
static starpu_data_handle_t register_vector(const pcell_buffer *buffer)
{
    static struct starpu_data_interface_ops uncached;
    if (!uncached.dontcache) {
        uncached = starpu_interface_vector_ops;
        uncached.dontcache = 1;
    }
    struct starpu_vector_interface vector = {
        .id = STARPU_VECTOR_INTERFACE_ID,
        .ptr = (uintptr_t)buffer->data,
        .dev_handle = (uintptr_t)buffer->data,
        .nx = 1,
        .elemsize = buffer->bytes,
        .allocsize = buffer->bytes,
    };
    starpu_data_handle_t handle = NULL;
    starpu_data_register(&handle, STARPU_MAIN_RAM, &vector, &uncached);
    return handle;
}

starpu_data_handle_t buffer_handle(pcell_buffer *buffer)
{
    if (buffer->shares_copies)
        return buffer->acquired;
    pthread_mutex_lock(&mutex);
    starpu_data_handle_t handle = buffer->handle;
    if (!handle) {
        handle = register_vector(buffer);
        /* Tasks only read it. With no order to keep, a codelet may drop it without a wait. */
        starpu_data_set_sequential_consistency_flag(handle, 0);
        buffer->handle = handle;
        LIST_INSERT_HEAD(&with_handles, buffer, with_handles);
    }
    pthread_mutex_unlock(&mutex);
    return handle;
}

bool buffer_is_on(const pcell_buffer *buffer, unsigned node)
{
    starpu_data_handle_t handle = buffer->shares_copies ? buffer->acquired : buffer->handle;
    int is_valid = 0;
    if (handle)
        starpu_data_query_status(handle, (int)node, NULL, &is_valid, NULL);
    return is_valid;
}

static void drop_handle_locked(pcell_buffer *buffer)
{
    starpu_data_unregister_no_coherency(buffer->handle);
    LIST_REMOVE(buffer, with_handles);
    buffer->handle = NULL;
}

static void drop_handle(pcell_buffer *buffer)
{
    double seconds = 0;
    if (!buffer->handle || guest_is_forked() ||
        engine_hold((struct engine_shape){0}, &seconds) != PCELL_OK)
        return;
    pthread_mutex_lock(&mutex);
    if (buffer->handle)
        drop_handle_locked(buffer);
    pthread_mutex_unlock(&mutex);
    engine_release();
}

void buffer_drop_all_handles(void)
{
    pthread_mutex_lock(&mutex);
    while (!LIST_EMPTY(&with_handles))
        drop_handle_locked(LIST_FIRST(&with_handles));
    pthread_mutex_unlock(&mutex);
}

const void *pcell_buffer_read(const pcell_buffer *buffer)
{
    return buffer ? buffer->data : NULL;
}

void *pcell_buffer_write(pcell_buffer *buffer)
{
    if (!buffer || buffer->is_read_only)
        return NULL;
    drop_handle(buffer);
    return buffer->data;
}

void pcell_buffer_free(pcell_buffer *buffer)
{
    if (!buffer)
        return;
    drop_handle(buffer);
    if (buffer->acquired && !guest_is_forked())
        starpu_data_release_on_node(buffer->acquired, STARPU_MAIN_RAM);
    if (buffer->owns_data)
        memory_free(buffer->data);
    memory_free(buffer);
}
