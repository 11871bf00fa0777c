#include "tests/compat/cv/results.h"

#include "tests/common/harness.h"

#include <math.h>

static void assert_same_values(FILE *expected, FILE *found, const struct result_header *header,
                               double tolerance)
{
    for (size_t i = 0; i < header->count; i++) {
        union {
            double value;
            uint64_t bits;
        } wanted, got;
        if (fread(&wanted, sizeof wanted, 1, expected) + fread(&got, sizeof got, 1, found) != 2)
            ck_abort_msg("%s: the results end early", header->call);
        const bool is_near = tolerance > 0 && fabs(wanted.value - got.value) <= tolerance;
        if (wanted.bits != got.bits && !is_near)
            ck_abort_msg("%s: number %zu is %.17g, not %.17g", header->call, i, got.value,
                         wanted.value);
    }
}

void assert_same_results(FILE *expected, FILE *found, bool to_the_bit)
{
    struct result_header header;
    struct result_header found_header;
    size_t results = 0;
    for (; fread(&header, sizeof header, 1, expected) == 1; results++) {
        ck_assert_uint_eq(fread(&found_header, sizeof found_header, 1, found), 1);
        ck_assert_str_eq(found_header.call, header.call);
        assert_same_values(expected, found, &header, to_the_bit ? 0 : header.tolerance);
    }
    ck_assert_int_eq(fgetc(found), EOF);
    ck_assert_uint_gt(results, 0);
}
