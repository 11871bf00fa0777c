/* pointcell knn: read two sets of vectors, find each query's neighbours, and write or print them.
 */
#include "commands/neighbor_table.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/vector_sets.h"
#include "commands/work.h"

#include <math.h>

/* With fewer points and answers, a tree on the CPU is done before an accelerator has started. */
enum { SMALL_TREE_JOB = 400000, MOST_TREE_DIMENSIONS = 3 };

enum { BASE, QUERIES };

/* What a run holds until its end. */
struct job {
    const struct arguments *arguments;
    struct work work;
    struct vector_sets sets;
    size_t k; /* 0 for all within the radius. */
    const pcell_index *index;
    pcell_neighbor_lists *lists; /* Only without a k. */
    struct neighbor_table table;
};

static bool writes_files(const struct arguments *arguments)
{
    return arguments->indices_path || arguments->distances_path;
}

static enum exit_status check_outputs(const struct arguments *arguments)
{
    static const char *const for_indices[] = {".npy", ".csv", ".ivecs", NULL};
    static const char *const for_distances[] = {".npy", ".csv", ".fvecs", ".ivecs", NULL};
    const struct named_path base = {arguments->files[BASE], "the base", NULL};
    const struct named_path queries = {arguments->files[QUERIES], "the queries", NULL};
    const struct named_path indices = {arguments->indices_path, "the indices", for_indices};
    const struct named_path distances = {arguments->distances_path, "the distances", for_distances};
    const struct named_path trace = {arguments->trace_path, "the trace", NULL};
    RETURN_IF_FAILED(CHECK_OUTPUT(indices, base, queries));
    RETURN_IF_FAILED(CHECK_OUTPUT(distances, base, queries, indices));
    return CHECK_OUTPUT(trace, base, queries, indices, distances);
}

static bool is_small_job(const struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    const pcell_search_path path = job->arguments->index.path;
    const bool suits_tree = sets->dimensions <= MOST_TREE_DIMENSIONS &&
                            (sets->type == PCELL_FLOAT32 || sets->type == PCELL_FLOAT64);
    const bool takes_tree = path == PCELL_PATH_TREE || (path == PCELL_PATH_AUTO && suits_tree);
    const bool has_few_answers =
        sets->first.vectors.count + job->table.queries * job->k < SMALL_TREE_JOB;

    /* A radius alone may hold the whole base. */
    if (takes_tree && job->k > 0)
        return has_few_answers;
    return has_few_answers && is_small_for_brute_force(sets);
}

/* Only files show the padding. Without them one column of it is kept, for an empty base. */
static enum exit_status prepare_table(struct job *job)
{
    const size_t base_rows = job->sets.first.rows;
    const bool drops_padding = !writes_files(job->arguments) && job->k > base_rows + 1;
    job->table = (struct neighbor_table){
        .queries = job->sets.second.vectors.count,
        .width = drops_padding ? base_rows + 1 : job->k,
        .distance_type = job->sets.type == PCELL_FLOAT32 ? PCELL_FLOAT32 : PCELL_FLOAT64,
    };
    return job->k > 0 ? neighbor_table_allocate(&job->table) : STATUS_SUCCESS;
}

static pcell_status query(struct job *job)
{
    pcell_lease *lease = job->work.lease;
    const pcell_vectors queries = job->sets.second.vectors;
    const double radius = job->arguments->radius;
    const struct neighbor_table *table = &job->table;
    if (job->k == 0)
        return pcell_index_radius(lease, job->index, queries, radius, PCELL_INT32,
                                  table->distance_type, &job->lists);

    const pcell_neighbors answers = {.indices = table->indices,
                                     .distances = table->distances,
                                     .index_type = PCELL_INT32,
                                     .distance_type = table->distance_type};
    if (isinf(radius))
        return pcell_index_knn(lease, job->index, queries, table->width, answers);
    return pcell_index_hybrid(lease, job->index, queries, table->width, radius, answers);
}

static enum exit_status build_index(const void *ingredients, struct product *product)
{
    const struct job *job = ingredients;
    const struct work *work = &job->work;
    const pcell_vectors base = job->sets.first.vectors;
    const pcell_index_options *options = &job->arguments->index;
    pcell_index *index = NULL;
    const pcell_status status =
        work->cluster ? pcell_cluster_index_build(work->cluster, base, options, &index)
                      : pcell_index_build(work->lease, base, options, &index);
    *product = (struct product){index, prepared_bytes(base)};
    return checked_for(job->sets.first.path, status);
}

static void discard_index(void *index)
{
    pcell_index_free(index);
}

static enum exit_status search(struct job *job)
{
    static const struct recipe recipe = {build_index, discard_index};
    work_begin_computing(&job->work, is_small_job(job));
    void *index = NULL;
    RETURN_IF_FAILED(shelf_get(work_shelf(&job->work, BASE), &recipe, job, &index, "%zu of %s, %s",
                               job->sets.dimensions, type_word(job->sets.type),
                               pcell_search_path_name(job->arguments->index.path)));
    job->index = index;
    RETURN_IF_FAILED(checked_for(job->sets.second.path, query(job)));
    return work_end_computing(&job->work);
}

static enum exit_status write_outputs(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    if (!writes_files(arguments))
        return STATUS_SUCCESS;
    if (job->lists) {
        job->table.width = longest_list(job->lists);
        RETURN_IF_FAILED(neighbor_table_allocate(&job->table));
        neighbor_table_fill(&job->table, job->lists);
    }
    return neighbor_table_write(&job->table, arguments->indices_path, arguments->distances_path);
}

static size_t neighbors_found(const struct job *job)
{
    if (job->lists)
        return (size_t)job->lists->splits[job->lists->queries];
    return neighbor_table_count(&job->table);
}

static size_t row_width(const struct job *job)
{
    return job->lists ? longest_list(job->lists) : job->k;
}

static json_t *json_of_job(const struct job *job)
{
    const struct vector_set *base = &job->sets.first;
    const struct vector_set *queries = &job->sets.second;
    const struct json_member members[] = {
        {"neighbors", json_of_count(neighbors_found(job))},
        {"k", json_of_count(row_width(job))},
        {"radius", json_of_number(job->arguments->radius)},
        {"path", json_string(pcell_search_path_name(pcell_index_path(job->index)))},
        {"base", json_of_text(base->path)},
        {"queries", json_of_text(queries->path)},
        {"base_rows", json_of_count(base->rows)},
        {"query_rows", json_of_count(queries->rows)},
        {"dimensions", json_of_count(job->sets.dimensions)},
        {"type", json_string(type_word(job->sets.type))},
        {"distance_type", json_string(type_word(job->table.distance_type))},
        {"skipped_rows", json_of_count(base->non_finite_rows + queries->non_finite_rows)},
        {"skipped_base_rows", json_of_count(base->non_finite_rows)},
        {"skipped_query_rows", json_of_count(queries->non_finite_rows)},
        {0},
    };
    return json_of_members(members);
}

static void print_summary(FILE *stream, const struct job *job)
{
    const pcell_usage usage = work_usage(&job->work);
    fprintf(stream, "Found:     %zu neighbours, in %zu rows of %zu\n", neighbors_found(job),
            job->table.queries, row_width(job));
    fprintf(stream, "Base:      %zu rows of %zu, searched as %s by the %s path\n",
            job->sets.first.rows, job->sets.dimensions, type_word(job->sets.type),
            pcell_search_path_name(pcell_index_path(job->index)));
    print_segments_and_seconds(stream, &usage, &job->work.seconds);
}

static enum exit_status print_report(const struct job *job)
{
    FILE *stream = report_stream(job->arguments);
    if (job->arguments->json)
        return work_report(&job->work, json_of_job(job));
    if (writes_files(job->arguments))
        print_summary(stream, job);
    else if (job->lists)
        neighbor_lists_print(job->lists, job->table.distance_type);
    else
        neighbor_table_print(&job->table);
    return STATUS_SUCCESS;
}

static enum exit_status run_job(struct job *job)
{
    if (work_leads(&job->work))
        RETURN_IF_FAILED(check_outputs(job->arguments));
    RETURN_IF_FAILED(work_begin(&job->work));
    RETURN_IF_FAILED(read_sets(&job->work, BASE, false, &job->sets));
    work_end_reading(&job->work);
    RETURN_IF_FAILED(prepare_table(job));
    RETURN_IF_FAILED(search(job));
    if (!work_leads(&job->work))
        return STATUS_SUCCESS;

    const enum exit_status written = write_outputs(job);
    const enum exit_status finished = work_finish(&job->work);
    return worse_of(worse_of(written, finished), print_report(job));
}

static enum exit_status run_knn(const struct arguments *arguments)
{
    const bool has_no_limit = arguments->k == 0 && isinf(arguments->radius);
    struct job job = {
        .arguments = arguments, .work = work_for(arguments), .k = has_no_limit ? 1 : arguments->k};
    const enum exit_status status = run_job(&job);
    neighbor_table_free(&job.table);
    pcell_neighbor_lists_free(job.lists);
    work_end(&job.work);
    return status;
}

static const struct option options[] = {
    {"-k", "K", &positive_count_value, ARGUMENT(k), "neighbours for each query (default: 1)"},
    {"--radius", "R", &length_value, ARGUMENT(radius),
     "only those within R; without -k, all of them"},
    {"--indices", "FILE", &output_value, ARGUMENT(indices_path),
     "write rows of BASE, as .npy, .csv or .ivecs"},
    {"--distances", "FILE", &output_value, ARGUMENT(distances_path),
     "write squared distances, also as .fvecs"},
    {"--path", "auto|tree|direct|dot", &search_path_value, ARGUMENT(index.path),
     "how to search; all give the same answer"},
    TRACE_OPTION,
    {0},
};

const struct command knn_command = {
    .name = "knn",
    .operands = "BASE QUERIES",
    .file_count = 2,
    .summary = "find each query's nearest rows of BASE",
    .options = options,
    .uses_ranks = true,
    .run = run_knn,
};
