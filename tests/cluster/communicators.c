/* Opens clusters on parts of the world. test_mpirun starts it on three ranks. */
#include <pointcell/mpi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORLD_RANKS = 3 };

static void require(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "it is false that %s (%s)\n", claim, pcell_last_error());
    exit(EXIT_FAILURE);
}

static bool is_refused(MPI_Comm communicator, const char *words)
{
    pcell_cluster *cluster = NULL;
    return pcell_mpi_open(communicator, NULL, &cluster) != PCELL_OK && !cluster &&
           strstr(pcell_last_error(), words);
}

/* `members` are the world's ranks in the communicator, in its order. */
static void use_cluster(MPI_Comm communicator, int own, const int *members, size_t count)
{
    pcell_cluster *cluster = NULL;
    require(pcell_mpi_open(communicator, NULL, &cluster) == PCELL_OK, "a cluster opens");
    require(pcell_cluster_size(cluster) == count, "it has the communicator's size");
    require(is_refused(communicator, "one cluster at a time"), "a second one is refused");
    require(MPI_Barrier(communicator) == MPI_SUCCESS, "the caller can still talk");

    int gathered[WORLD_RANKS];
    require(pcell_cluster_gather(cluster, &own, sizeof own, gathered) == PCELL_OK, "it gathers");
    require(memcmp(gathered, members, count * sizeof own) == 0, "it has the communicator's ranks");
    pcell_cluster_free(cluster);
}

/* The others have all that they need, and must not be left waiting for the last rank. */
static void fail_on_last_rank(int own)
{
    const bool is_last = own == WORLD_RANKS - 1;
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.size = is_last ? 0 : options.size;
    pcell_cluster *cluster = NULL;
    require(pcell_mpi_open(MPI_COMM_WORLD, &options, &cluster) == PCELL_ERROR_ARGUMENT,
            "one rank's bad options fail all");

    if (is_last)
        require(pcell_mpi_open(MPI_COMM_SELF, NULL, &cluster) == PCELL_OK, "a rank can be alone");
    require(is_refused(MPI_COMM_WORLD, "rank 2: a process can have one"), "a busy rank fails all");
    pcell_cluster_free(cluster);
}

int main(int argc, char **argv)
{
    require(is_refused(MPI_COMM_WORLD, "MPI is not running"), "MPI must have begun");
    int thread_level = 0;
    int own = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    require(is_refused(MPI_COMM_NULL, "MPI_COMM_NULL"), "a communicator is needed");

    /* The even ranks, backwards, and the odd one alone. */
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, own % 2, -own, &half);
    if (own % 2 == 0)
        use_cluster(half, own, (const int[]){2, 0}, 2);
    else
        use_cluster(half, own, (const int[]){1}, 1);
    MPI_Comm_free(&half);

    fail_on_last_rank(own);
    use_cluster(MPI_COMM_WORLD, own, (const int[]){0, 1, 2}, WORLD_RANKS);
    MPI_Finalize();
    require(is_refused(MPI_COMM_WORLD, "MPI is not running"), "MPI must not have ended");
    return EXIT_SUCCESS;
}
