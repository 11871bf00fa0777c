/* A cluster's transport: StarPU-MPI for the exchanges, and plain MPI for letters, which may come
 * from any rank at any time.
 *
 * Stopping StarPU-MPI waits for every rank of MPI_COMM_WORLD, whichever communicator it was started
 * on. So a cluster on only some of them uses plain MPI for its exchanges too. */
#include "runtime/cluster/transport.h"
#include <pointcell/mpi.h>

#include <semaphore.h>
#include <starpu_mpi.h>
#include <stdlib.h>

struct link {
    MPI_Comm for_data; /* StarPU-MPI changes its error handler, and listens to all of it. */
    MPI_Comm for_letters;
    struct peer {
        starpu_mpi_tag_t sent;
        starpu_mpi_tag_t received;
    } peers[]; /* Each message is tagged with its number. */
};

/* ---- Data ---- */

static void signal_end(void *ended)
{
    sem_post(ended);
}

typedef int transfer_function(starpu_data_handle_t handle, int rank, starpu_mpi_tag_t tag,
                              MPI_Comm communicator, void (*callback)(void *), void *argument);

/* A detached request, since starpu_mpi_wait() would hold up StarPU-MPI's one thread. */
static void transfer(const struct link *link, transfer_function *begin, size_t rank,
                     starpu_mpi_tag_t tag, const void *data, size_t bytes)
{
    starpu_data_handle_t handle;
    starpu_variable_data_register(&handle, STARPU_MAIN_RAM, (uintptr_t)data, bytes);
    sem_t ended;
    sem_init(&ended, 0, 0);
    begin(handle, (int)rank, tag, link->for_data, signal_end, &ended);
    while (sem_wait(&ended) != 0)
        continue; /* A signal came between. */
    starpu_data_unregister(handle);
    sem_destroy(&ended);
}

static void send_data(void *context, size_t rank, const void *data, size_t bytes)
{
    struct link *link = context;
    transfer(link, starpu_mpi_isend_detached, rank, link->peers[rank].sent++, data, bytes);
}

static void receive_data(void *context, size_t rank, void *data, size_t bytes)
{
    struct link *link = context;
    transfer(link, starpu_mpi_irecv_detached, rank, link->peers[rank].received++, data, bytes);
}

static void start(void *context)
{
    const struct link *link = context;
    starpu_mpi_init_comm(NULL, NULL, 0, link->for_data);
}

static void stop(void *context)
{
    (void)context;
    starpu_mpi_shutdown();
}

static void send_plain_data(void *context, size_t rank, const void *data, size_t bytes)
{
    const struct link *link = context;
    MPI_Send(data, (int)bytes, MPI_BYTE, (int)rank, 0, link->for_data);
}

static void receive_plain_data(void *context, size_t rank, void *data, size_t bytes)
{
    const struct link *link = context;
    MPI_Recv(data, (int)bytes, MPI_BYTE, (int)rank, 0, link->for_data, MPI_STATUS_IGNORE);
}

/* ---- Letters ---- */

static void send_letter(void *context, size_t rank, const void *data, size_t bytes)
{
    const struct link *link = context;
    MPI_Send(data, (int)bytes, MPI_BYTE, (int)rank, 0, link->for_letters);
}

static void receive_letter(void *context, size_t rank, void *data, size_t bytes)
{
    const struct link *link = context;
    MPI_Recv(data, (int)bytes, MPI_BYTE, (int)rank, 0, link->for_letters, MPI_STATUS_IGNORE);
}

static bool peek(void *context, size_t *rank, size_t *bytes)
{
    const struct link *link = context;
    int has_come = 0;
    MPI_Status letter;
    MPI_Iprobe(MPI_ANY_SOURCE, 0, link->for_letters, &has_come, &letter);
    if (!has_come)
        return false;
    int length = 0;
    MPI_Get_count(&letter, MPI_BYTE, &length);
    *rank = (size_t)letter.MPI_SOURCE;
    *bytes = (size_t)length;
    return true;
}

/* ---- Opening ---- */

static void connect_link(struct link *link, MPI_Comm communicator)
{
    MPI_Comm_dup(communicator, &link->for_data);
    MPI_Comm_dup(communicator, &link->for_letters);
    /* A lost message would leave its rank waiting for ever. */
    MPI_Comm_set_errhandler(link->for_data, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(link->for_letters, MPI_ERRORS_ARE_FATAL);
}

static void disconnect_link(struct link *link)
{
    MPI_Comm_free(&link->for_data);
    MPI_Comm_free(&link->for_letters);
}

static void release(void *link)
{
    disconnect_link(link);
    free(link);
}

static const char *obstacle_to_talking(MPI_Comm communicator)
{
    int has_begun = 0;
    int has_ended = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return "MPI is not running: call MPI_Init_thread() first";
    return communicator == MPI_COMM_NULL ? "the communicator is MPI_COMM_NULL" : NULL;
}

static const char *obstacle_to_threads(void)
{
    int level = 0;
    MPI_Query_thread(&level);
    return level == MPI_THREAD_MULTIPLE ? NULL : "MPI must be started with MPI_THREAD_MULTIPLE";
}

static bool spans_the_world(MPI_Comm communicator)
{
    int likeness = MPI_UNEQUAL;
    MPI_Comm_compare(communicator, MPI_COMM_WORLD, &likeness);
    return likeness != MPI_UNEQUAL;
}

static pcell_transport transport_among(MPI_Comm communicator)
{
    pcell_transport transport;
    pcell_private_transport_init(&transport);
    transport.obstacle = obstacle_to_talking(communicator);
    if (transport.obstacle)
        return transport;

    int rank = 0;
    int ranks = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &ranks);
    transport.rank = (size_t)rank;
    transport.ranks = (size_t)ranks;
    if (spans_the_world(communicator)) {
        transport.data = (pcell_channel){send_data, receive_data};
        transport.start = start;
        transport.stop = stop;
    } else {
        transport.data = (pcell_channel){send_plain_data, receive_plain_data};
    }
    transport.letters = (pcell_channel){send_letter, receive_letter};
    transport.peek = peek;
    transport.release = release;
    return transport;
}

pcell_status pcell_mpi_open(MPI_Comm communicator, const pcell_lease_options *options,
                            pcell_cluster **cluster)
{
    pcell_transport transport = transport_among(communicator);
    if (transport.obstacle)
        return pcell_private_cluster_create(&transport, options, cluster);

    struct link for_saying_so;
    struct link *link = calloc(1, sizeof *link + transport.ranks * sizeof(struct peer));
    transport.context = link ? link : &for_saying_so;
    transport.obstacle = link ? obstacle_to_threads() : "out of memory";
    connect_link(transport.context, communicator);
    const pcell_status status = pcell_private_cluster_create(&transport, options, cluster);
    if (status != PCELL_OK) {
        disconnect_link(transport.context);
        free(link);
    }
    return status;
}
