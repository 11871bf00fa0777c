/* pointcell's public API, but for simd.h, gpu.h, starpu.h and mpi.h. status.h states the
 * conventions. */
#ifndef POINTCELL_POINTCELL_H
#define POINTCELL_POINTCELL_H

#include <pointcell/batch.h>
#include <pointcell/checker.h>
#include <pointcell/cluster.h>
#include <pointcell/compile.h>
#include <pointcell/dispatch.h>
#include <pointcell/features.h>
#include <pointcell/files.h>
#include <pointcell/geometry.h>
#include <pointcell/graph.h>
#include <pointcell/map.h>
#include <pointcell/match.h>
#include <pointcell/memory.h>
#include <pointcell/photogeometric.h>
#include <pointcell/points.h>
#include <pointcell/progress.h>
#include <pointcell/registration.h>
#include <pointcell/search.h>
#include <pointcell/status.h>
#include <pointcell/vectors.h>
#include <pointcell/workers.h>

#endif
