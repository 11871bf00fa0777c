/* Opening a cluster on MPI ranks. This is all of libpointcell-mpi: `pkg-config pointcell-mpi`. */
#ifndef POINTCELL_MPI_H
#define POINTCELL_MPI_H

#include <pointcell/cluster.h>

#include <mpi.h>

/* Every rank of `communicator` calls it, with lease options of its own, or NULL for the defaults.
 * MPI must have been started with MPI_THREAD_MULTIPLE, and outlast the cluster.
 *
 * The cluster talks over duplicates of the communicator. If that has all of MPI_COMM_WORLD's ranks,
 * it starts StarPU-MPI, so a process can have one such cluster at a time, and must not start that
 * itself. Until it is freed, StarPU keeps the devices that the options ask for, and
 * pcell_shutdown() does nothing. A cluster on fewer ranks uses plain MPI, and leaves the rest of
 * the world alone. */
PCELL_API pcell_status pcell_mpi_open(MPI_Comm communicator, const pcell_lease_options *options,
                                      pcell_cluster **cluster);

#endif
