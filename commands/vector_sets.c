#include "commands/vector_sets.h"

#include "commands/option_values.h"
#include "commands/units.h"

#include <math.h>
#include <string.h>

/* A pair of rows costs about as much as this many more bytes in a row would. */
static const double PAIR_OVERHEAD_BYTES = 32;
static const double SMALL_JOB_BYTES = 2e9;

static bool is_float(pcell_type type)
{
    return type == PCELL_FLOAT32 || type == PCELL_FLOAT64;
}

static bool is_finite_row(pcell_vectors vectors, size_t row)
{
    const char *start = (const char *)vectors.data + row * vectors.stride;
    const float *floats = (const float *)start;
    const double *doubles = (const double *)start;
    for (size_t i = 0; i < vectors.dimensions; i++) {
        if (!isfinite(vectors.type == PCELL_FLOAT32 ? floats[i] : doubles[i]))
            return false;
    }
    return true;
}

static enum exit_status read_set(struct vector_set *set)
{
    RETURN_IF_FAILED(checked(pcell_array_read(set->path, &set->array)));
    set->vectors = pcell_array_vectors(set->array);
    if (set->vectors.dimensions == 0 && set->vectors.count > 0) {
        complain("%s: its rows have no dimensions", set->path);
        return STATUS_BAD_INPUT;
    }
    for (size_t row = 0; row < set->vectors.count && is_float(set->vectors.type); row++)
        set->non_finite_rows += !is_finite_row(set->vectors, row);
    return STATUS_SUCCESS;
}

static void warn_about_rows(const struct vector_set *set)
{
    const pcell_vectors vectors = set->vectors;
    if (vectors.dimensions == 3 && is_float(vectors.type)) {
        pcell_points points = pcell_points_of(vectors.data, vectors.count, vectors.type);
        points.stride = vectors.stride;
        warn_if_like_degrees(set->path, points);
    }
    if (set->vectors.count == 0)
        warn_user("%s: it has no rows", set->path);
    if (set->non_finite_rows > 0)
        warn_user("%s: rows with a NaN or an infinity match nothing: %zu of %zu", set->path,
                  set->non_finite_rows, set->vectors.count);
}

/* An image with no features is often saved as numpy.array([]), whose type and width mean nothing.
 */
static void fit_empty_sets(pcell_vectors *first, pcell_vectors *second)
{
    if (first->count == 0 && second->count == 0)
        *first = pcell_vectors_of(NULL, 0, 1, PCELL_UINT8);
    else if (first->count == 0)
        *first = pcell_vectors_of(NULL, 0, second->dimensions, second->type);
    if (second->count == 0)
        *second = pcell_vectors_of(NULL, 0, first->dimensions, first->type);
}

static enum exit_status check_dimensions(const struct vector_set *first,
                                         const struct vector_set *second)
{
    if (first->vectors.dimensions == second->vectors.dimensions)
        return STATUS_SUCCESS;
    complain("the dimensions differ: %s has %zu rows of %zu, and %s has %zu rows of %zu",
             first->path, first->vectors.count, first->vectors.dimensions, second->path,
             second->vectors.count, second->vectors.dimensions);
    return STATUS_BAD_INPUT;
}

static enum exit_status check_bit_types(const struct vector_set *first,
                                        const struct vector_set *second)
{
    const pcell_type first_type = first->vectors.type;
    const pcell_type second_type = second->vectors.type;
    const bool has_floats = is_float(first_type) || is_float(second_type);
    if (!has_floats && first_type == second_type)
        return STATUS_SUCCESS;
    complain("--norm hamming compares the bits of %s, but %s is read as %s and %s as %s; save "
             "binary descriptors as uint8, in .npy or .bvecs",
             has_floats ? "integers, not of floats" : "one type", first->path,
             type_word(first_type), second->path, type_word(second_type));
    return STATUS_BAD_INPUT;
}

/* Bits can be counted in any grouping, so integers that the library does not take become bytes. */
static void view_as_bits(pcell_vectors *vectors)
{
    if (vectors->type == PCELL_UINT32)
        return;
    vectors->dimensions *= pcell_type_bytes(vectors->type);
    vectors->type = PCELL_UINT8;
}

static bool fits_uint32(pcell_type type)
{
    return type == PCELL_UINT8 || type == PCELL_UINT16 || type == PCELL_UINT32;
}

static bool fits_float32(pcell_type type)
{
    return type == PCELL_FLOAT32 || pcell_type_bytes(type) <= 2;
}

/* Two sets of integers never become float32, which would round their distances. */
static pcell_type common_type(pcell_type first, pcell_type second)
{
    if (first == PCELL_UINT8 && second == PCELL_UINT8)
        return PCELL_UINT8;
    if (fits_uint32(first) && fits_uint32(second))
        return PCELL_UINT32;
    if (fits_float32(first) && fits_float32(second) && (is_float(first) || is_float(second)))
        return PCELL_FLOAT32;
    return PCELL_FLOAT64;
}

static enum exit_status convert_set(struct vector_set *set, pcell_type type)
{
    if (set->vectors.type == type)
        return STATUS_SUCCESS;
    pcell_array *converted = NULL;
    RETURN_IF_FAILED(checked_for(set->path, pcell_array_convert(set->vectors, type, &converted)));
    pcell_array_free(set->array);
    set->array = converted;
    set->vectors = pcell_array_vectors(converted);
    return STATUS_SUCCESS;
}

static enum exit_status keep_values(struct vector_set *first, struct vector_set *second)
{
    const pcell_type type = common_type(first->vectors.type, second->vectors.type);
    RETURN_IF_FAILED(convert_set(first, type));
    return convert_set(second, type);
}

static enum exit_status keep_bits(struct vector_set *first, struct vector_set *second)
{
    RETURN_IF_FAILED(check_bit_types(first, second));
    view_as_bits(&first->vectors);
    view_as_bits(&second->vectors);
    return STATUS_SUCCESS;
}

enum exit_status read_sets(struct vector_sets *sets, const char *const paths[2], bool compares_bits)
{
    *sets = (struct vector_sets){.first.path = paths[0], .second.path = paths[1]};
    struct vector_set *first = &sets->first;
    struct vector_set *second = &sets->second;
    RETURN_IF_FAILED(read_set(first));
    RETURN_IF_FAILED(read_set(second));
    fit_empty_sets(&first->vectors, &second->vectors);
    RETURN_IF_FAILED(check_dimensions(first, second));
    sets->dimensions = first->vectors.dimensions;
    RETURN_IF_FAILED(compares_bits ? keep_bits(first, second) : keep_values(first, second));
    sets->type = first->vectors.type;
    warn_about_rows(first);
    warn_about_rows(second);
    return STATUS_SUCCESS;
}

void free_sets(struct vector_sets *sets)
{
    pcell_array_free(sets->first.array);
    pcell_array_free(sets->second.array);
}

bool is_small_for_brute_force(const struct vector_sets *sets)
{
    const pcell_vectors first = sets->first.vectors;
    const double pairs = (double)first.count * (double)sets->second.vectors.count;
    const double row_bytes = (double)(first.dimensions * pcell_type_bytes(first.type));
    return pairs * (row_bytes + PAIR_OVERHEAD_BYTES) < SMALL_JOB_BYTES;
}
