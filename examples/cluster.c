/* Searches a base of which each MPI rank holds only a part. Once pointcell is installed:
 *
 *     cc cluster.c $(pkg-config --cflags --libs pointcell-mpi) && mpirun -n 3 ./a.out
 */
#include <pointcell/mpi.h>

#include <stdio.h>
#include <stdlib.h>

enum { OWN_ROWS = 1000, K = 2 };

/* Row i of the whole base is the point (i, 0, 0). Your own part would take its place. */
static pcell_vectors make_own_part(size_t rank)
{
    static float rows[OWN_ROWS][3];
    for (size_t row = 0; row < OWN_ROWS; row++)
        rows[row][0] = (float)(rank * OWN_ROWS + row);
    return pcell_vectors_of(rows, OWN_ROWS, 3, PCELL_FLOAT32);
}

/* Every rank asks the same question, and gets the same answer or the same failure. */
static pcell_status find_nearest(pcell_cluster *cluster, const float query[3], int32_t rows[K])
{
    const pcell_vectors part = make_own_part(pcell_cluster_rank(cluster));
    pcell_index *index = NULL;
    pcell_status status = pcell_cluster_index_build(cluster, part, NULL, &index);
    if (status == PCELL_OK)
        status = pcell_index_knn(pcell_cluster_lease(cluster), index,
                                 pcell_vectors_of(query, 1, 3, PCELL_FLOAT32), K,
                                 pcell_neighbors_f32(rows, NULL));
    pcell_index_free(index);
    return status;
}

int main(int argc, char **argv)
{
    int thread_level = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &thread_level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* It lies between the last row of rank 0 and the first of rank 1. */
    const float query[3] = {OWN_ROWS - 0.75F, 0, 0};
    int32_t rows[K] = {0};
    pcell_cluster *cluster = NULL;
    pcell_status status = pcell_mpi_open(MPI_COMM_WORLD, NULL, &cluster);
    if (status == PCELL_OK)
        status = find_nearest(cluster, query, rows);
    if (rank == 0 && status == PCELL_OK)
        printf("the nearest rows are %d and %d\n", rows[0], rows[1]);
    else if (rank == 0)
        fprintf(stderr, "cluster: %s\n", pcell_last_error());

    pcell_cluster_free(cluster);
    MPI_Finalize();
    return status == PCELL_OK && rows[0] == OWN_ROWS - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
