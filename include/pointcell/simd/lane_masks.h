/* For instruction sets without mask registers, where a lane is all ones or all zeros. */
typedef pcell_vint pcell_vmask;

PCELL_INLINE pcell_vmask pcell_vless(pcell_vfloat a, pcell_vfloat b)
{
    return a < b;
}

PCELL_INLINE pcell_vmask pcell_vat_most(pcell_vfloat a, pcell_vfloat b)
{
    return a <= b;
}

PCELL_INLINE pcell_vmask pcell_vequal(pcell_vfloat a, pcell_vfloat b)
{
    return a == b;
}

PCELL_INLINE pcell_vmask pcell_vint_less(pcell_vint a, pcell_vint b)
{
    return a < b;
}

PCELL_INLINE pcell_vint pcell_vint_count(pcell_vmask mask, pcell_vint counts)
{
    return counts - mask;
}

PCELL_INLINE pcell_vint pcell_vparity(pcell_vint a, pcell_vint b, pcell_vint c)
{
    return a ^ b ^ c;
}

PCELL_INLINE pcell_vint pcell_vmajority(pcell_vint a, pcell_vint b, pcell_vint c)
{
    return (a & b) | ((a ^ b) & c);
}
