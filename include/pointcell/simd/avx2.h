/* Part of <pointcell/simd.h>: its vocabulary in AVX2. */
#include <immintrin.h>

#include <pointcell/simd/lane_masks.h>

typedef __m256i pcell_vplan;

PCELL_INLINE unsigned pcell_vbits(pcell_vmask mask)
{
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

PCELL_INLINE pcell_vfloat pcell_vselect(pcell_vmask mask, pcell_vfloat yes, pcell_vfloat no)
{
    return _mm256_blendv_ps(no, yes, (__m256)mask);
}

PCELL_INLINE pcell_vfloat pcell_vmin(pcell_vfloat a, pcell_vfloat b)
{
    return _mm256_min_ps(a, b);
}

PCELL_INLINE pcell_vfloat pcell_vmax(pcell_vfloat a, pcell_vfloat b)
{
    return _mm256_max_ps(a, b);
}

PCELL_INLINE pcell_vfloat pcell_vsqrt(pcell_vfloat value)
{
    return _mm256_sqrt_ps(value);
}

PCELL_INLINE pcell_vfloat pcell_vfold(pcell_vfloat value, pcell_vfold_function *fold)
{
    value = fold(value, _mm256_permute2f128_ps(value, value, 1));
    value = fold(value, _mm256_permute_ps(value, _MM_SHUFFLE(1, 0, 3, 2)));
    return fold(value, _mm256_permute_ps(value, _MM_SHUFFLE(2, 3, 0, 1)));
}

PCELL_INLINE pcell_vplan pcell_vpack_plan(unsigned bits)
{
    const uint64_t low = PCELL_SET_BIT_POSITIONS[bits & 15];
    const uint64_t high = PCELL_SET_BIT_POSITIONS[bits >> 4] + 0x04040404;
    const uint64_t positions = low | high << (8 * __builtin_popcount(bits & 15));
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)positions));
}

PCELL_INLINE pcell_vfloat pcell_vpack(pcell_vplan plan, pcell_vfloat value)
{
    return _mm256_permutevar8x32_ps(value, plan);
}

PCELL_INLINE pcell_vint pcell_vint_min(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

PCELL_INLINE pcell_vint pcell_vint_max(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

/* Folds two vectors down to a half each, side by side. */
PCELL_INLINE pcell_vfloat pcell_fold_to_halves(pcell_vfloat a, pcell_vfloat b,
                                               pcell_vfold_function *fold)
{
    return fold(_mm256_permute2f128_ps(a, b, 0x20), _mm256_permute2f128_ps(a, b, 0x31));
}

PCELL_INLINE pcell_vfloat pcell_vfold_each(const pcell_vfloat vectors[PCELL_LANES],
                                           pcell_vfold_function *fold)
{
    pcell_vfloat pairs[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        const pcell_vfloat a = pcell_fold_to_halves(vectors[2 * i], vectors[2 * i + 4], fold);
        const pcell_vfloat b = pcell_fold_to_halves(vectors[2 * i + 1], vectors[2 * i + 5], fold);
        pairs[i] = fold(_mm256_shuffle_ps(a, b, PCELL_FIRST_PAIRS),
                        _mm256_shuffle_ps(a, b, PCELL_LAST_PAIRS));
    }
    return fold(_mm256_shuffle_ps(pairs[0], pairs[1], PCELL_EVEN_ONES),
                _mm256_shuffle_ps(pairs[0], pairs[1], PCELL_ODD_ONES));
}

PCELL_INLINE pcell_vfloat pcell_vload_first(const float *from, size_t count)
{
    const pcell_vint wanted =
        (pcell_vint){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(count < PCELL_LANES ? count : PCELL_LANES);
    return _mm256_maskload_ps(from, (__m256i)wanted);
}

PCELL_INLINE unsigned pcell_vdouble_at_most(pcell_vdouble a, pcell_vdouble b)
{
    return (unsigned)_mm256_movemask_pd((__m256d)(a <= b));
}

PCELL_INLINE bool pcell_vint_any(pcell_vint bits)
{
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
}

PCELL_INLINE pcell_vshort pcell_vbyte_products(pcell_vint a, pcell_vint b)
{
    return (pcell_vshort)_mm256_maddubs_epi16((__m256i)a, (__m256i)b);
}

PCELL_INLINE pcell_vint pcell_vshort_pairs(pcell_vshort halves)
{
    return (pcell_vint)_mm256_madd_epi16((__m256i)halves, _mm256_set1_epi16(1));
}

PCELL_INLINE pcell_vlong pcell_vbyte_gaps(pcell_vint a, pcell_vint b)
{
    return (pcell_vlong)_mm256_sad_epu8((__m256i)a, (__m256i)b);
}

PCELL_INLINE pcell_vdouble pcell_vdouble_min(pcell_vdouble a, pcell_vdouble b)
{
    return _mm256_min_pd(a, b);
}

PCELL_INLINE pcell_vdouble pcell_vdouble_max(pcell_vdouble a, pcell_vdouble b)
{
    return _mm256_max_pd(a, b);
}
