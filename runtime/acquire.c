/* Buffers made of the host program's own data handles. */
#include "runtime/buffer.h"
#include "runtime/engine.h"
#include "runtime/guest.h"
#include "runtime/round.h"
#include "support/error.h"

#include <pointcell/starpu.h>

#include <string.h>

/* In each of these cases StarPU would abort or hang. */
static pcell_status check_may_wait(void)
{
    if (guest_is_forked())
        return FAIL(PCELL_ERROR_SYSTEM, "a forked process cannot acquire a data handle");
    if (!starpu_is_initialized())
        return FAIL(PCELL_ERROR_ARGUMENT, "a data handle needs a StarPU that is running");
    if (engine_is_started() && !engine_is_borrowed())
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "this StarPU is the library's own: call pcell_shutdown() before starpu_init()");
    if (engine_thread_is_worker() || round_is_nested())
        return FAIL(PCELL_ERROR_ARGUMENT, "a task or a codelet cannot acquire a data handle");
    return PCELL_OK;
}

static pcell_status check_handle(starpu_data_handle_t handle)
{
    const enum starpu_data_interface_id interface = starpu_data_get_interface_id(handle);
    if (interface != STARPU_VECTOR_INTERFACE_ID && interface != STARPU_VARIABLE_INTERFACE_ID &&
        interface != STARPU_MATRIX_INTERFACE_ID)
        return FAIL(PCELL_ERROR_ARGUMENT, "the data handle is no vector, variable or matrix");
    if (starpu_data_get_nb_children(handle) > 0)
        return FAIL(PCELL_ERROR_ARGUMENT, "the data handle is partitioned: acquire its parts");
    return PCELL_OK;
}

static bool is_padded(starpu_data_handle_t handle)
{
    if (starpu_data_get_interface_id(handle) != STARPU_MATRIX_INTERFACE_ID)
        return false;
    const struct starpu_matrix_interface *matrix =
        starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM);
    return matrix->ny > 1 && matrix->ld != matrix->nx;
}

/* A kernel gets a whole input with no offset, which rules out the later parts of a partition. And
 * only StarPU's ordering keeps a later writer from queueing ahead of our tasks, for ever. */
static bool suits_our_tasks(starpu_data_handle_t handle)
{
    if (starpu_data_get_interface_id(handle) != STARPU_VECTOR_INTERFACE_ID ||
        !starpu_data_get_sequential_consistency_flag(handle))
        return false;
    for (unsigned node = 0; node < starpu_memory_nodes_get_count(); node++) {
        const struct starpu_vector_interface *vector =
            starpu_data_get_interface_on_node(handle, node);
        if (vector->offset != 0)
            return false;
    }
    return true;
}

static pcell_status wrap_acquired(starpu_data_handle_t handle, bool is_read_only,
                                  pcell_buffer **buffer)
{
    if (is_padded(handle))
        return FAIL(PCELL_ERROR_ARGUMENT, "the data handle is a matrix with padded rows");
    TRY(pcell_buffer_wrap(starpu_data_handle_to_pointer(handle, STARPU_MAIN_RAM),
                          starpu_data_get_size(handle), buffer));
    (*buffer)->acquired = handle;
    (*buffer)->is_read_only = is_read_only;
    (*buffer)->shares_copies = is_read_only && suits_our_tasks(handle);
    return PCELL_OK;
}

pcell_status pcell_buffer_acquire(starpu_data_handle_t handle, enum starpu_data_access_mode mode,
                                  pcell_buffer **buffer)
{
    if (buffer)
        *buffer = NULL;
    if (!handle || !buffer)
        return FAIL(PCELL_ERROR_ARGUMENT, "the data handle, or the place for the buffer, is NULL");
    if (mode != STARPU_R && mode != STARPU_W && mode != STARPU_RW)
        return FAIL(PCELL_ERROR_ARGUMENT, "the mode must be STARPU_R, STARPU_W or STARPU_RW");
    TRY(check_may_wait());
    TRY(check_handle(handle));

    const int error = starpu_data_acquire_on_node(handle, STARPU_MAIN_RAM, mode);
    if (error != 0)
        return FAIL(PCELL_ERROR_SYSTEM, "StarPU did not give up the data: %s", strerror(-error));
    const pcell_status status = wrap_acquired(handle, mode == STARPU_R, buffer);
    if (status != PCELL_OK)
        starpu_data_release_on_node(handle, STARPU_MAIN_RAM);
    return status;
}
