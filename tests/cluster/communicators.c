/* Opens clusters on several communicators. test_mpirun starts it on three ranks. */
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

static pcell_cluster *opened(MPI_Comm communicator)
{
    pcell_cluster *cluster = NULL;
    require(pcell_mpi_open(communicator, NULL, &cluster) == PCELL_OK, "a cluster opens");
    return cluster;
}

/* `members` are the world's ranks that it should have, in its order. */
static void require_members(pcell_cluster *cluster, int own, const int *members, size_t count)
{
    int gathered[WORLD_RANKS];
    require(pcell_cluster_size(cluster) == count, "it has the communicator's size");
    require(pcell_cluster_gather(cluster, &own, sizeof own, gathered) == PCELL_OK, "it gathers");
    require(memcmp(gathered, members, count * sizeof own) == 0, "it has the communicator's ranks");
}

/* Rank 1 takes no part, and must not be waited for. */
static void leave_one_rank_out(int own)
{
    MPI_Comm even_ranks;
    MPI_Comm_split(MPI_COMM_WORLD, own == 1 ? MPI_UNDEFINED : 0, -own, &even_ranks);
    if (even_ranks == MPI_COMM_NULL)
        return;
    pcell_cluster *cluster = opened(even_ranks);
    MPI_Comm_free(&even_ranks);
    require_members(cluster, own, (const int[]){2, 0}, 2);
    pcell_cluster_free(cluster);
}

/* The others have all that they need, and must not be left waiting for the last rank. */
static void fail_on_last_rank(int own)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    if (own == WORLD_RANKS - 1)
        options.size = 0;
    pcell_cluster *cluster = NULL;
    require(pcell_mpi_open(MPI_COMM_WORLD, &options, &cluster) == PCELL_ERROR_ARGUMENT,
            "one rank's bad options fail all");
}

static void use_whole_world(int own)
{
    pcell_cluster *cluster = opened(MPI_COMM_WORLD);
    require(is_refused(MPI_COMM_WORLD, "one cluster"), "a second one on the world is refused");
    pcell_cluster *alone = opened(MPI_COMM_SELF);
    require(MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS, "the caller can still talk");
    require_members(alone, own, &own, 1);
    require_members(cluster, own, (const int[]){0, 1, 2}, WORLD_RANKS);
    pcell_cluster_free(alone);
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

    leave_one_rank_out(own);
    fail_on_last_rank(own);
    use_whole_world(own);
    use_whole_world(own); /* StarPU-MPI can start again. */
    MPI_Finalize();
    require(is_refused(MPI_COMM_WORLD, "MPI is not running"), "MPI must not have ended");
    return EXIT_SUCCESS;
}
