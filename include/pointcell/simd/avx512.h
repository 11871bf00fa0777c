/* Part of <pointcell/simd.h>: its vocabulary in AVX-512. */
#include <immintrin.h>

typedef __mmask16 pcell_vmask;
typedef __mmask16 pcell_vplan;

PCELL_INLINE pcell_vmask pcell_vless(pcell_vfloat a, pcell_vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

PCELL_INLINE pcell_vmask pcell_vat_most(pcell_vfloat a, pcell_vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
}

PCELL_INLINE pcell_vmask pcell_vequal(pcell_vfloat a, pcell_vfloat b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

PCELL_INLINE pcell_vmask pcell_vint_less(pcell_vint a, pcell_vint b)
{
    return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b);
}

PCELL_INLINE unsigned pcell_vbits(pcell_vmask mask)
{
    return mask;
}

PCELL_INLINE pcell_vfloat pcell_vselect(pcell_vmask mask, pcell_vfloat yes, pcell_vfloat no)
{
    return _mm512_mask_blend_ps(mask, no, yes);
}

PCELL_INLINE pcell_vfloat pcell_vmin(pcell_vfloat a, pcell_vfloat b)
{
    return _mm512_min_ps(a, b);
}

PCELL_INLINE pcell_vfloat pcell_vmax(pcell_vfloat a, pcell_vfloat b)
{
    return _mm512_max_ps(a, b);
}

PCELL_INLINE pcell_vfloat pcell_vsqrt(pcell_vfloat value)
{
    return _mm512_sqrt_ps(value);
}

PCELL_INLINE pcell_vfloat pcell_vfold(pcell_vfloat value, pcell_vfold_function *fold)
{
    value = fold(value, _mm512_shuffle_f32x4(value, value, _MM_SHUFFLE(1, 0, 3, 2)));
    value = fold(value, _mm512_shuffle_f32x4(value, value, _MM_SHUFFLE(2, 3, 0, 1)));
    value = fold(value, _mm512_permute_ps(value, _MM_SHUFFLE(1, 0, 3, 2)));
    return fold(value, _mm512_permute_ps(value, _MM_SHUFFLE(2, 3, 0, 1)));
}

PCELL_INLINE pcell_vplan pcell_vpack_plan(unsigned bits)
{
    return (pcell_vplan)bits;
}

/* In registers: compressing straight to memory is many times slower on AMD processors. */
PCELL_INLINE pcell_vfloat pcell_vpack(pcell_vplan plan, pcell_vfloat value)
{
    return _mm512_mask_compress_ps(value, plan, value);
}

PCELL_INLINE pcell_vint pcell_vint_count(pcell_vmask mask, pcell_vint counts)
{
    return (pcell_vint)_mm512_mask_add_epi32((__m512i)counts, mask, (__m512i)counts,
                                             _mm512_set1_epi32(1));
}

PCELL_INLINE pcell_vint pcell_vint_min(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

PCELL_INLINE pcell_vint pcell_vint_max(pcell_vint a, pcell_vint b)
{
    return (pcell_vint)_mm512_max_epi32((__m512i)a, (__m512i)b);
}

/* Folds four vectors down to a quarter each, side by side. */
PCELL_INLINE pcell_vfloat pcell_fold_to_quarters(const pcell_vfloat *vectors, size_t stride,
                                                 pcell_vfold_function *fold)
{
    pcell_vfloat halves[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        const pcell_vfloat a = vectors[2 * i * stride];
        const pcell_vfloat b = vectors[(2 * i + 1) * stride];
        halves[i] = fold(_mm512_shuffle_f32x4(a, b, PCELL_FIRST_PAIRS),
                         _mm512_shuffle_f32x4(a, b, PCELL_LAST_PAIRS));
    }
    return fold(_mm512_shuffle_f32x4(halves[0], halves[1], PCELL_EVEN_ONES),
                _mm512_shuffle_f32x4(halves[0], halves[1], PCELL_ODD_ONES));
}

PCELL_INLINE pcell_vfloat pcell_vfold_each(const pcell_vfloat vectors[PCELL_LANES],
                                           pcell_vfold_function *fold)
{
    pcell_vfloat pairs[2];
#pragma GCC unroll 2
    for (size_t i = 0; i < 2; i++) {
        const pcell_vfloat a = pcell_fold_to_quarters(vectors + 2 * i, 4, fold);
        const pcell_vfloat b = pcell_fold_to_quarters(vectors + 2 * i + 1, 4, fold);
        pairs[i] = fold(_mm512_shuffle_ps(a, b, PCELL_FIRST_PAIRS),
                        _mm512_shuffle_ps(a, b, PCELL_LAST_PAIRS));
    }
    return fold(_mm512_shuffle_ps(pairs[0], pairs[1], PCELL_EVEN_ONES),
                _mm512_shuffle_ps(pairs[0], pairs[1], PCELL_ODD_ONES));
}

PCELL_INLINE pcell_vfloat pcell_vload_first(const float *from, size_t count)
{
    return _mm512_maskz_loadu_ps(count < PCELL_LANES ? (pcell_vmask)((1U << count) - 1)
                                                     : (pcell_vmask)PCELL_ALL_LANES,
                                 from);
}

PCELL_INLINE unsigned pcell_vdouble_at_most(pcell_vdouble a, pcell_vdouble b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}

PCELL_INLINE bool pcell_vint_any(pcell_vint bits)
{
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits) != 0;
}

/* The constants are truth tables. */
PCELL_INLINE pcell_vint pcell_vparity(pcell_vint a, pcell_vint b, pcell_vint c)
{
    return (pcell_vint)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0x96);
}

PCELL_INLINE pcell_vint pcell_vmajority(pcell_vint a, pcell_vint b, pcell_vint c)
{
    return (pcell_vint)_mm512_ternarylogic_epi32((__m512i)a, (__m512i)b, (__m512i)c, 0xe8);
}

PCELL_INLINE pcell_vshort pcell_vbyte_products(pcell_vint a, pcell_vint b)
{
    return (pcell_vshort)_mm512_maddubs_epi16((__m512i)a, (__m512i)b);
}

PCELL_INLINE pcell_vint pcell_vshort_pairs(pcell_vshort halves)
{
    return (pcell_vint)_mm512_madd_epi16((__m512i)halves, _mm512_set1_epi16(1));
}

PCELL_INLINE pcell_vlong pcell_vbyte_gaps(pcell_vint a, pcell_vint b)
{
    return (pcell_vlong)_mm512_sad_epu8((__m512i)a, (__m512i)b);
}

PCELL_INLINE pcell_vdouble pcell_vdouble_min(pcell_vdouble a, pcell_vdouble b)
{
    return _mm512_min_pd(a, b);
}

PCELL_INLINE pcell_vdouble pcell_vdouble_max(pcell_vdouble a, pcell_vdouble b)
{
    return _mm512_max_pd(a, b);
}
