/* The kernels of the instruction set that is being compiled. */
#ifndef KERNELS_VARIANT_H
#define KERNELS_VARIANT_H

#include "kernels/kernels.h"
#include "kernels/simd.h"

transform_kernel KERNEL(transform);
survey_kernel KERNEL(survey);
centre_kernel KERNEL(centre);
voxel_gather_kernel KERNEL(voxel_gather);
voxel_merge_kernel KERNEL(voxel_merge);
split_kernel KERNEL(split);
subtree_kernel KERNEL(subtree);
enclose_kernel KERNEL(enclose);
nearest_kernel KERNEL(nearest);
k_nearest_kernel KERNEL(k_nearest);
normals_kernel KERNEL(normals);
shades_kernel KERNEL(shades);
step_kernel KERNEL(step);
pairs_kernel KERNEL(pairs);
walk_kernel KERNEL(walk_floats), KERNEL(walk_doubles);
inspect_kernel KERNEL(inspect);
pack_kernel KERNEL(pack);
scan_kernel KERNEL(scan), KERNEL(scan_bits);
routine_kernel KERNEL(routine_floats), KERNEL(routine_doubles);
transpose_kernel KERNEL(transpose);

#endif
