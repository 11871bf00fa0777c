#include "commands/pair_list.h"

#include <pointcell/files.h>

#include <stdlib.h>

enum { COLUMNS = 4 };

enum exit_status find_pairs(pcell_lease *lease, pcell_points source, pcell_points target,
                            const pcell_registration *result, struct pair_list *pairs)
{
    *pairs = (struct pair_list){0};
    if (result->outcome == PCELL_TOO_FEW_POINTS)
        return STATUS_SUCCESS;
    pairs->items = calloc(source.count, sizeof *pairs->items);
    if (!pairs->items)
        return fail_out_of_memory();
    pairs->count = source.count;
    return checked(pcell_correspond(lease, source, target, &result->transform, result->max_distance,
                                    pairs->items));
}

enum exit_status write_pairs(const char *path, struct pair_list pairs)
{
    double(*rows)[COLUMNS] = calloc(pairs.count + 1, sizeof *rows);
    if (!rows)
        return fail_out_of_memory();
    size_t count = 0;
    for (size_t source_row = 0; source_row < pairs.count; source_row++) {
        const pcell_correspondence *pair = &pairs.items[source_row];
        if (pair->target_row < 0)
            continue;
        double *row = rows[count++];
        row[0] = (double)source_row;
        row[1] = pair->target_row;
        row[2] = pair->distance;
        row[3] = pair->residual;
    }
    const pcell_status status =
        pcell_array_write(path, pcell_vectors_of(rows, count, COLUMNS, PCELL_FLOAT64));
    free(rows);
    return checked(status);
}
