/* Part of <pointcell/simd.h>: its vocabulary in 128 bits. These are plain vector extensions, which
 * become NEON on Arm, with SSE2 spelled out where the compiler does not find it. */
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <pointcell/simd/lane_masks.h>

typedef uint32_t pcell_vplan;

PCELL_INLINE unsigned pcell_vbits(pcell_vmask mask)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_ps((__m128)mask);
#else
    const pcell_vint bits = mask & (pcell_vint){1, 2, 4, 8};
    return (unsigned)(bits[0] + bits[1] + bits[2] + bits[3]);
#endif
}

PCELL_INLINE pcell_vfloat pcell_vselect(pcell_vmask mask, pcell_vfloat yes, pcell_vfloat no)
{
    return (pcell_vfloat)((mask & (pcell_vint)yes) | (~mask & (pcell_vint)no));
}

PCELL_INLINE pcell_vfloat pcell_vmin(pcell_vfloat a, pcell_vfloat b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return pcell_vselect(a < b, a, b);
#endif
}

PCELL_INLINE pcell_vfloat pcell_vmax(pcell_vfloat a, pcell_vfloat b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return pcell_vselect(a > b, a, b);
#endif
}

PCELL_INLINE pcell_vfloat pcell_vsqrt(pcell_vfloat value)
{
    return (pcell_vfloat){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
}

PCELL_INLINE pcell_vfloat pcell_vfold(pcell_vfloat value, pcell_vfold_function *fold)
{
    value = fold(value, (pcell_vfloat){value[2], value[3], value[0], value[1]});
    return fold(value, (pcell_vfloat){value[1], value[0], value[3], value[2]});
}

PCELL_INLINE pcell_vplan pcell_vpack_plan(unsigned bits)
{
    return PCELL_SET_BIT_POSITIONS[bits];
}

PCELL_INLINE pcell_vfloat pcell_vpack(pcell_vplan plan, pcell_vfloat value)
{
    return (pcell_vfloat){value[plan & 3], value[plan >> 8 & 3], value[plan >> 16 & 3],
                          value[plan >> 24]};
}

PCELL_INLINE pcell_vint pcell_vint_min(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)pcell_vselect(a < b, (pcell_vfloat)a, (pcell_vfloat)b);
}

PCELL_INLINE pcell_vint pcell_vint_max(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)pcell_vselect(a > b, (pcell_vfloat)a, (pcell_vfloat)b);
}

PCELL_INLINE pcell_vfloat pcell_fold_to_pairs(pcell_vfloat a, pcell_vfloat b,
                                              pcell_vfold_function *fold)
{
    return fold((pcell_vfloat){a[0], a[1], b[0], b[1]}, (pcell_vfloat){a[2], a[3], b[2], b[3]});
}

PCELL_INLINE pcell_vfloat pcell_vfold_each(const pcell_vfloat vectors[PCELL_LANES],
                                           pcell_vfold_function *fold)
{
    const pcell_vfloat a = pcell_fold_to_pairs(vectors[0], vectors[1], fold);
    const pcell_vfloat b = pcell_fold_to_pairs(vectors[2], vectors[3], fold);
    return fold((pcell_vfloat){a[0], a[2], b[0], b[2]}, (pcell_vfloat){a[1], a[3], b[1], b[3]});
}

PCELL_INLINE pcell_vfloat pcell_vload_first(const float *from, size_t count)
{
    return (pcell_vfloat){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0,
                          count > 3 ? from[3] : 0};
}

PCELL_INLINE unsigned pcell_vdouble_at_most(pcell_vdouble a, pcell_vdouble b)
{
    return (unsigned)(a[0] <= b[0]) | (unsigned)(a[1] <= b[1]) << 1;
}

PCELL_INLINE bool pcell_vint_any(pcell_vint bits)
{
    return (((pcell_vlong)bits)[0] | ((pcell_vlong)bits)[1]) != 0;
}

PCELL_INLINE pcell_vshort pcell_vbyte_products(pcell_vint a, pcell_vint b)
{
    typedef int16_t vsigned __attribute__((vector_size(16)));
    const pcell_vshort low_b = (pcell_vshort)((vsigned)((pcell_vshort)b << 8) >> 8);
    const pcell_vshort high_b = (pcell_vshort)((vsigned)b >> 8);
    return ((pcell_vshort)a & 255) * low_b + ((pcell_vshort)a >> 8) * high_b;
}

PCELL_INLINE pcell_vint pcell_vshort_pairs(pcell_vshort halves)
{
    return ((pcell_vint)((pcell_vuint)halves << 16) >> 16) + ((pcell_vint)halves >> 16);
}

PCELL_INLINE pcell_vlong pcell_vbyte_gaps(pcell_vint a, pcell_vint b)
{
#ifdef __SSE2__
    return (pcell_vlong)_mm_sad_epu8((__m128i)a, (__m128i)b);
#else
    typedef uint8_t vbyte __attribute__((vector_size(16)));
    pcell_vlong sums = {0};
    for (int i = 0; i < 16; i++)
        sums[i / 8] += __builtin_abs(((vbyte)a)[i] - ((vbyte)b)[i]);
    return sums;
#endif
}

PCELL_INLINE pcell_vdouble pcell_vdouble_min(pcell_vdouble a, pcell_vdouble b)
{
#ifdef __SSE2__
    return _mm_min_pd(a, b);
#else
    return (pcell_vdouble)pcell_vselect((pcell_vmask)(a < b), (pcell_vfloat)a, (pcell_vfloat)b);
#endif
}

PCELL_INLINE pcell_vdouble pcell_vdouble_max(pcell_vdouble a, pcell_vdouble b)
{
#ifdef __SSE2__
    return _mm_max_pd(a, b);
#else
    return (pcell_vdouble)pcell_vselect((pcell_vmask)(a > b), (pcell_vfloat)a, (pcell_vfloat)b);
#endif
}
