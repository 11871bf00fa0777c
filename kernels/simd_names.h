/* <pointcell/simd.h> without its prefix, which is also the vocabulary of gpu/scalar.h. */
#ifndef KERNELS_SIMD_NAMES_H
#define KERNELS_SIMD_NAMES_H

#include <pointcell/simd.h>

#define LANES PCELL_LANES
#define KERNEL(name) PCELL_VARIANT(name)

enum { DOUBLE_LANES = PCELL_DOUBLE_LANES, ALL_LANES = PCELL_ALL_LANES };

typedef pcell_vfloat vfloat;
typedef pcell_vint vint;
typedef pcell_vuint vuint;
typedef pcell_vshort vshort;
typedef pcell_vdouble vdouble;
typedef pcell_vlong vlong;
typedef pcell_vfloat_half vfloat_half;
typedef pcell_vint_half vint_half;
typedef pcell_vmask vmask;
typedef pcell_vplan vplan;
typedef pcell_vfold_function vfold_function;

#define vat_most pcell_vat_most
#define vbits pcell_vbits
#define vbyte_gaps pcell_vbyte_gaps
#define vbyte_products pcell_vbyte_products
#define vdouble_at_most pcell_vdouble_at_most
#define vdouble_load pcell_vdouble_load
#define vdouble_max pcell_vdouble_max
#define vdouble_min pcell_vdouble_min
#define vequal pcell_vequal
#define vfirst_lanes pcell_vfirst_lanes
#define vfold pcell_vfold
#define vfold_each pcell_vfold_each
#define vhighest pcell_vhighest
#define vint_any pcell_vint_any
#define vint_count pcell_vint_count
#define vint_less pcell_vint_less
#define vint_load pcell_vint_load
#define vint_max pcell_vint_max
#define vint_min pcell_vint_min
#define vint_select pcell_vint_select
#define vint_splat pcell_vint_splat
#define vlane_numbers pcell_vlane_numbers
#define vless pcell_vless
#define vload pcell_vload
#define vload_first pcell_vload_first
#define vlowest pcell_vlowest
#define vmajority pcell_vmajority
#define vmax pcell_vmax
#define vmin pcell_vmin
#define vpack pcell_vpack
#define vpack_plan pcell_vpack_plan
#define vparity pcell_vparity
#define vselect pcell_vselect
#define vshort_pairs pcell_vshort_pairs
#define vsplat pcell_vsplat
#define vsqrt pcell_vsqrt
#define vstore pcell_vstore
#define vstore_first pcell_vstore_first

#endif
