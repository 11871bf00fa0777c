/* The answers of pointcell knn: a row for each query, and how they are shown. */
#ifndef COMMANDS_NEIGHBOR_TABLE_H
#define COMMANDS_NEIGHBOR_TABLE_H

#include "commands/messages.h"

#include <pointcell/search.h>

/* Arrays of [queries, width], padded with -1 and infinity. */
struct neighbor_table {
    size_t queries;
    size_t width;
    pcell_type distance_type;
    int32_t *indices;
    void *distances;
};

/* Allocates the arrays for the other members. Whether or not it succeeds, neighbor_table_free()
 * must follow. */
enum exit_status neighbor_table_allocate(struct neighbor_table *table);
void neighbor_table_free(struct neighbor_table *table);

/* Fills a table that is as wide as the longest list. */
void neighbor_table_fill(struct neighbor_table *table, const pcell_neighbor_lists *lists);
size_t longest_list(const pcell_neighbor_lists *lists);

/* Those that are not padding. */
size_t neighbor_table_count(const struct neighbor_table *table);

/* Either path may be NULL. One failure does not cost the other file. */
enum exit_status neighbor_table_write(const struct neighbor_table *table, const char *indices_path,
                                      const char *distances_path);

/* These print a line for each neighbour on standard output. */
void neighbor_table_print(const struct neighbor_table *table);
void neighbor_lists_print(const pcell_neighbor_lists *lists, pcell_type distance_type);

#endif
