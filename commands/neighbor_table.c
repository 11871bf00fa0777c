#include "commands/neighbor_table.h"

#include "commands/work.h"

#include <pointcell/files.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static double distance_at(const void *distances, pcell_type type, size_t place)
{
    if (type == PCELL_FLOAT32)
        return ((const float *)distances)[place];
    return ((const double *)distances)[place];
}

static void set_neighbor(struct neighbor_table *table, size_t place, int32_t index, double distance)
{
    table->indices[place] = index;
    if (table->distance_type == PCELL_FLOAT32)
        ((float *)table->distances)[place] = (float)distance;
    else
        ((double *)table->distances)[place] = distance;
}

enum exit_status neighbor_table_allocate(struct neighbor_table *table)
{
    const size_t distance_bytes = pcell_type_bytes(table->distance_type);
    table->distances = allocate_answers(table->queries, table->width * distance_bytes);
    if (table->distances)
        table->indices = allocate_answers(table->queries, table->width * sizeof *table->indices);
    if (table->indices)
        return STATUS_SUCCESS;
    complain("out of memory for %zu rows of %zu neighbours; ask for fewer with -k", table->queries,
             table->width);
    return STATUS_SYSTEM_FAILED;
}

void neighbor_table_free(struct neighbor_table *table)
{
    free(table->indices);
    free(table->distances);
}

static size_t list_length(const pcell_neighbor_lists *lists, size_t query)
{
    return (size_t)(lists->splits[query + 1] - lists->splits[query]);
}

size_t longest_list(const pcell_neighbor_lists *lists)
{
    size_t longest = 0;
    for (size_t query = 0; query < lists->queries; query++) {
        if (list_length(lists, query) > longest)
            longest = list_length(lists, query);
    }
    return longest;
}

void neighbor_table_fill(struct neighbor_table *table, const pcell_neighbor_lists *lists)
{
    const int32_t *indices = lists->indices;
    for (size_t query = 0; query < table->queries; query++) {
        for (size_t rank = 0; rank < table->width; rank++) {
            const size_t from = (size_t)lists->splits[query] + rank;
            const size_t to = query * table->width + rank;
            if (rank < list_length(lists, query))
                set_neighbor(table, to, indices[from],
                             distance_at(lists->distances, table->distance_type, from));
            else
                set_neighbor(table, to, -1, INFINITY);
        }
    }
}

size_t neighbor_table_count(const struct neighbor_table *table)
{
    size_t count = 0;
    for (size_t place = 0; place < table->queries * table->width; place++)
        count += table->indices[place] >= 0;
    return count;
}

static enum exit_status write_array(const struct neighbor_table *table, const char *path,
                                    const void *data, pcell_type type)
{
    if (!path)
        return STATUS_SUCCESS;
    return checked(
        pcell_array_write(path, pcell_vectors_of(data, table->queries, table->width, type)));
}

enum exit_status neighbor_table_write(const struct neighbor_table *table, const char *indices_path,
                                      const char *distances_path)
{
    const enum exit_status status = write_array(table, indices_path, table->indices, PCELL_INT32);
    return worse_of(status,
                    write_array(table, distances_path, table->distances, table->distance_type));
}

static void print_heading(void)
{
    printf("%10s %10s  %s\n", "query", "neighbor", "squared_distance");
}

/* With as many digits as tell any two distances of that type apart. */
static void print_neighbor(size_t query, int32_t index, double distance, pcell_type type)
{
    printf("%10zu %10" PRId32 "  %.*g\n", query, index, type == PCELL_FLOAT32 ? 9 : 17, distance);
}

void neighbor_table_print(const struct neighbor_table *table)
{
    const pcell_type type = table->distance_type;
    print_heading();
    for (size_t place = 0; place < table->queries * table->width; place++) {
        if (table->indices[place] >= 0)
            print_neighbor(place / table->width, table->indices[place],
                           distance_at(table->distances, type, place), type);
    }
}

void neighbor_lists_print(const pcell_neighbor_lists *lists, pcell_type distance_type)
{
    const int32_t *indices = lists->indices;
    print_heading();
    for (size_t query = 0; query < lists->queries; query++) {
        const size_t end = (size_t)lists->splits[query + 1];
        for (size_t place = (size_t)lists->splits[query]; place < end; place++)
            print_neighbor(query, indices[place],
                           distance_at(lists->distances, distance_type, place), distance_type);
    }
}
