#include "batch/stock.h"

#include "support/memory.h"

/* A smaller file is prepared sooner than the workers would join in. */
enum { LARGE_FILE_BYTES = 16 << 20 };

struct stocked {
    struct shelf shelf;
    unsigned borrowers;
    bool is_kept;
    bool is_warm; /* A job that borrowed it has ended. */
};

pcell_status stock_open(struct stock *stock, const struct inputs *inputs, size_t budget_bytes)
{
    *stock = (struct stock){.inputs = inputs, .budget_bytes = budget_bytes};
    stock->files = memory_zeroed(inputs->file_count, sizeof *stock->files);
    stock->kept = memory_zeroed(inputs->file_count, sizeof *stock->kept);
    if (!stock->files || !stock->kept)
        return PCELL_ERROR_MEMORY;
    for (size_t file = 0; file < inputs->file_count; file++) {
        stock->files[file].shelf = EMPTY_SHELF;
        stock->files[file].shelf.budget_bytes = budget_bytes;
    }
    return PCELL_OK;
}

static void let_go(struct stock *stock, size_t place)
{
    struct stocked *file = &stock->files[stock->kept[place]];
    shelf_clear(&file->shelf);
    file->is_kept = false;
    file->is_warm = false;
    stock->kept[place] = stock->kept[--stock->kept_count];
}

void stock_close(struct stock *stock)
{
    while (stock->kept_count > 0)
        let_go(stock, 0);
    memory_free(stock->files);
    memory_free(stock->kept);
}

/* Of the idle files, the one whose last job comes first goes first. In all pairs of a folder, that
 * keeps the later files, which each earlier one is matched to. Returns false if none need go. */
static bool let_one_go(struct stock *stock)
{
    size_t bytes = 0;
    size_t chosen = 0;
    size_t chosen_last_job = SIZE_MAX;
    for (size_t place = 0; place < stock->kept_count; place++) {
        const struct stocked *file = &stock->files[stock->kept[place]];
        const size_t last_job = stock->inputs->files[stock->kept[place]].last_job;
        bytes += file->shelf.bytes;
        if (file->borrowers == 0 && last_job < chosen_last_job) {
            chosen = place;
            chosen_last_job = last_job;
        }
    }
    const bool is_needed_later = chosen_last_job > stock->latest_job;
    if (chosen_last_job == SIZE_MAX || (is_needed_later && bytes <= stock->budget_bytes))
        return false;
    let_go(stock, chosen);
    return true;
}

bool stock_lend(struct stock *stock, size_t index, struct job *job)
{
    bool may_hold_up_others = false;
    stock->latest_job = index;
    for (size_t i = 0; i < MOST_FILES && !job->fault[0]; i++) {
        const size_t number = inputs_number(stock->inputs, job->arguments.files[i]);
        const struct input_file *input = &stock->inputs->files[number];
        if (input->first_job == input->last_job)
            continue;
        struct stocked *file = &stock->files[number];
        if (!file->is_kept)
            stock->kept[stock->kept_count++] = number;
        file->is_kept = true;
        file->borrowers++;
        job->arguments.venue.shelves[i] = &file->shelf;
        may_hold_up_others |= !file->is_warm && input->uses > 2 && input->bytes >= LARGE_FILE_BYTES;
    }
    while (let_one_go(stock))
        continue;
    return may_hold_up_others;
}

void stock_take_back(struct stock *stock, const struct job *job)
{
    for (size_t i = 0; i < MOST_FILES; i++) {
        if (!job->arguments.venue.shelves[i])
            continue;
        struct stocked *file = &stock->files[inputs_number(stock->inputs, job->arguments.files[i])];
        file->borrowers--;
        file->is_warm = true;
    }
}
