#include "commands/vector_sets.h"

#include "commands/option_values.h"
#include "commands/units.h"

#include <math.h>
#include <stdlib.h>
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

struct loaded {
    pcell_array *array;
    size_t non_finite_rows;
};

struct file_part {
    const char *path;
    const pcell_cluster *cluster; /* NULL for all of the file. */
};

static size_t array_bytes(const pcell_array *array)
{
    const pcell_vectors vectors = pcell_array_vectors(array);
    return vectors.count * vectors.stride;
}

static enum exit_status load(const void *ingredients, struct product *product)
{
    const struct file_part *part = ingredients;
    pcell_array *array = NULL;
    RETURN_IF_FAILED(checked(pcell_array_read_part(part->path, pcell_cluster_rank(part->cluster),
                                                   pcell_cluster_size(part->cluster), &array)));
    struct loaded *loaded = calloc(1, sizeof *loaded);
    if (!loaded) {
        pcell_array_free(array);
        return fail_out_of_memory();
    }
    loaded->array = array;
    const pcell_vectors vectors = pcell_array_vectors(array);
    for (size_t row = 0; row < vectors.count && is_float(vectors.type); row++)
        loaded->non_finite_rows += !is_finite_row(vectors, row);
    *product = (struct product){loaded, array_bytes(array)};
    return STATUS_SUCCESS;
}

static void discard_loaded(void *thing)
{
    struct loaded *loaded = thing;
    pcell_array_free(loaded->array);
    free(loaded);
}

/* Parts of different files would not make one set. Unless all agree, some differ from the mean. */
static enum exit_status check_same_rows(pcell_cluster *divided_among, const struct vector_set *set)
{
    size_t sum = set->rows;
    RETURN_IF_FAILED(sum_over_ranks(divided_among, &sum));
    if (sum == set->rows * pcell_cluster_size(divided_among))
        return STATUS_SUCCESS;
    complain("%s: it has %zu rows here, but not on every rank; all must see the same file",
             set->path, set->rows);
    return STATUS_BAD_INPUT;
}

static enum exit_status read_set(struct work *work, size_t file, pcell_cluster *divided_among,
                                 struct vector_set *set)
{
    static const struct recipe recipe = {load, discard_loaded};
    const struct file_part part = {work->arguments->files[file], divided_among};
    void *thing = NULL;
    RETURN_IF_FAILED(shelf_get(work_shelf(work, file), &recipe, &part, &thing, "rows"));
    const struct loaded *loaded = thing;
    *set = (struct vector_set){
        .path = part.path,
        .file = file,
        .vectors = pcell_array_vectors(loaded->array),
        .rows = pcell_array_file_rows(loaded->array),
        .non_finite_rows = loaded->non_finite_rows,
        .as_read = loaded,
    };
    if (set->vectors.dimensions == 0 && set->rows > 0) {
        complain("%s: its rows have no dimensions", set->path);
        return STATUS_BAD_INPUT;
    }
    RETURN_IF_FAILED(check_same_rows(divided_among, set));
    return sum_over_ranks(divided_among, &set->non_finite_rows);
}

static void warn_about_rows(const struct vector_set *set)
{
    const pcell_vectors vectors = set->vectors;
    if (vectors.dimensions == 3 && is_float(vectors.type)) {
        pcell_points points = pcell_points_of(vectors.data, vectors.count, vectors.type);
        points.stride = vectors.stride;
        warn_if_like_degrees(set->path, points);
    }
    if (set->rows == 0)
        warn_user("%s: it has no rows", set->path);
    if (set->non_finite_rows > 0)
        warn_user("%s: rows with a NaN or an infinity match nothing: %zu of %zu", set->path,
                  set->non_finite_rows, set->rows);
}

/* An image with no features is often saved as numpy.array([]), whose type and width mean nothing.
 */
static void fit_empty_sets(struct vector_set *first, struct vector_set *second)
{
    if (first->rows == 0 && second->rows == 0)
        first->vectors = pcell_vectors_of(NULL, 0, 1, PCELL_UINT8);
    else if (first->rows == 0)
        first->vectors =
            pcell_vectors_of(NULL, 0, second->vectors.dimensions, second->vectors.type);
    if (second->rows == 0)
        second->vectors = pcell_vectors_of(NULL, 0, first->vectors.dimensions, first->vectors.type);
}

static enum exit_status check_dimensions(const struct vector_set *first,
                                         const struct vector_set *second)
{
    if (first->vectors.dimensions == second->vectors.dimensions)
        return STATUS_SUCCESS;
    complain("the dimensions differ: %s has %zu rows of %zu, and %s has %zu rows of %zu",
             first->path, first->rows, first->vectors.dimensions, second->path, second->rows,
             second->vectors.dimensions);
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

struct conversion {
    const struct vector_set *set;
    pcell_type type;
};

static enum exit_status convert(const void *ingredients, struct product *product)
{
    const struct conversion *conversion = ingredients;
    const struct vector_set *set = conversion->set;
    pcell_array *array = NULL;
    RETURN_IF_FAILED(
        checked_for(set->path, pcell_array_convert(set->vectors, conversion->type, &array)));
    *product = (struct product){array, array_bytes(array)};
    return STATUS_SUCCESS;
}

static void discard_array(void *array)
{
    pcell_array_free(array);
}

static enum exit_status convert_set(struct work *work, struct vector_set *set, pcell_type type)
{
    static const struct recipe recipe = {convert, discard_array};
    if (set->vectors.type == type)
        return STATUS_SUCCESS;
    struct shelf *shelf = work_shelf(work, set->file);
    const struct conversion conversion = {set, type};
    void *array = NULL;
    RETURN_IF_FAILED(shelf_get(shelf, &recipe, &conversion, &array, "%zu of %s",
                               set->vectors.dimensions, type_word(type)));
    set->vectors = pcell_array_vectors(array);
    if (!work_shares_file(work, set->file))
        shelf_drop(shelf, set->as_read);
    return STATUS_SUCCESS;
}

static enum exit_status keep_values(struct work *work, struct vector_set *first,
                                    struct vector_set *second)
{
    const pcell_type type = common_type(first->vectors.type, second->vectors.type);
    RETURN_IF_FAILED(convert_set(work, first, type));
    return convert_set(work, second, type);
}

static enum exit_status keep_bits(struct vector_set *first, struct vector_set *second)
{
    RETURN_IF_FAILED(check_bit_types(first, second));
    view_as_bits(&first->vectors);
    view_as_bits(&second->vectors);
    return STATUS_SUCCESS;
}

enum exit_status read_sets(struct work *work, size_t divided_file, bool compares_bits,
                           struct vector_sets *sets)
{
    struct vector_set *first = &sets->first;
    struct vector_set *second = &sets->second;
    RETURN_IF_FAILED(read_set(work, 0, divided_file == 0 ? work->cluster : NULL, first));
    RETURN_IF_FAILED(read_set(work, 1, divided_file == 1 ? work->cluster : NULL, second));
    fit_empty_sets(first, second);
    RETURN_IF_FAILED(check_dimensions(first, second));
    sets->dimensions = first->vectors.dimensions;
    RETURN_IF_FAILED(compares_bits ? keep_bits(first, second) : keep_values(work, first, second));
    sets->type = first->vectors.type;
    warn_about_rows(first);
    warn_about_rows(second);
    return STATUS_SUCCESS;
}

bool is_small_for_brute_force(const struct vector_sets *sets)
{
    const pcell_vectors first = sets->first.vectors;
    const double pairs = (double)first.count * (double)sets->second.vectors.count;
    const double row_bytes = (double)(first.dimensions * pcell_type_bytes(first.type));
    return pairs * (row_bytes + PAIR_OVERHEAD_BYTES) < SMALL_JOB_BYTES;
}
