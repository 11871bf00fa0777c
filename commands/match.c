/* pointcell match: read two sets of descriptors, match them, and write or print the matches. */
#include "commands/match_options.h"
#include "commands/output_paths.h"
#include "commands/vector_sets.h"
#include "commands/work.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SET1, SET2 };

/* What a run holds until its end. */
struct job {
    const struct arguments *arguments;
    pcell_match_options options;
    struct work work;
    struct vector_sets sets;
    pcell_match *matches;
    size_t count;
};

static enum exit_status check_outputs(const struct arguments *arguments)
{
    static const char *const extensions[] = {".npy", ".csv", ".ivecs", NULL};
    const struct named_path set1 = {arguments->files[SET1], "the first set", NULL};
    const struct named_path set2 = {arguments->files[SET2], "the second set", NULL};
    const struct named_path matches = {arguments->output_path, "the matches", extensions};
    const struct named_path trace = {arguments->trace_path, "the trace", NULL};
    RETURN_IF_FAILED(CHECK_OUTPUT(matches, set1, set2));
    return CHECK_OUTPUT(trace, set1, set2, matches);
}

struct preparation {
    const struct job *job;
    const char *path;
    pcell_vectors vectors;
};

static enum exit_status prepare(const void *ingredients, struct product *product)
{
    const struct preparation *preparation = ingredients;
    const struct job *job = preparation->job;
    pcell_descriptors *prepared = NULL;
    const pcell_status status = pcell_descriptors_prepare(job->work.lease, preparation->vectors,
                                                          job->options.norm, &prepared);
    *product = (struct product){prepared, prepared_bytes(preparation->vectors)};
    return checked_for(preparation->path, status);
}

static void discard_prepared(void *prepared)
{
    pcell_descriptors_free(prepared);
}

static enum exit_status fetch_side(struct job *job, const struct vector_set *set,
                                   pcell_match_side *side)
{
    static const struct recipe recipe = {prepare, discard_prepared};
    const struct preparation preparation = {job, set->path, set->vectors};
    void *prepared = NULL;
    if (work_shares_file(&job->work, set->file))
        RETURN_IF_FAILED(shelf_get(work_shelf(&job->work, set->file), &recipe, &preparation,
                                   &prepared, "%zu of %s, %s", set->vectors.dimensions,
                                   type_word(job->sets.type), norm_word(job->options.norm)));
    *side = (pcell_match_side){prepared, set->vectors};
    return STATUS_SUCCESS;
}

static enum exit_status call_library(struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    if (job->work.cluster)
        return checked(pcell_cluster_match_sets(job->work.cluster, sets->first.vectors,
                                                sets->second.vectors, &job->options, job->matches,
                                                &job->count));
    pcell_match_pair pair = {.matches = job->matches};
    RETURN_IF_FAILED(fetch_side(job, &sets->first, &pair.set1));
    RETURN_IF_FAILED(fetch_side(job, &sets->second, &pair.set2));
    const pcell_status status = pcell_match_pairs(job->work.lease, &pair, 1, &job->options);
    job->count = pair.count;
    return checked(status);
}

static enum exit_status find_matches(struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    job->matches =
        allocate_answers(sets->first.vectors.count, job->options.k * sizeof(pcell_match));
    if (!job->matches)
        return fail_out_of_memory();
    work_begin_computing(&job->work, is_small_for_brute_force(sets));
    RETURN_IF_FAILED(call_library(job));
    return work_end_computing(&job->work);
}

static enum exit_status write_index_pairs(const struct job *job, const char *path)
{
    pcell_vectors pairs = pcell_vectors_of(&job->matches->index1, job->count, 2, PCELL_INT32);
    pairs.stride = sizeof(pcell_match);
    return checked(pcell_array_write(path, pairs));
}

static enum exit_status write_with_distances(const struct job *job, const char *path)
{
    double(*rows)[3] = calloc(job->count + 1, sizeof *rows);
    if (!rows)
        return fail_out_of_memory();
    for (size_t i = 0; i < job->count; i++) {
        rows[i][0] = job->matches[i].index1;
        rows[i][1] = job->matches[i].index2;
        rows[i][2] = job->matches[i].distance;
    }
    const pcell_status status =
        pcell_array_write(path, pcell_vectors_of(rows, job->count, 3, PCELL_FLOAT64));
    free(rows);
    return checked(status);
}

/* A pipe with no extension gets CSV. */
static enum exit_status write_matches(const struct job *job, const char *path)
{
    if (!path)
        return STATUS_SUCCESS;
    if (has_extension(path, ".npy") || has_extension(path, ".ivecs"))
        return write_index_pairs(job, path);
    return write_with_distances(job, path);
}

static json_t *json_of_job(const struct job *job)
{
    const struct vector_set *set1 = &job->sets.first;
    const struct vector_set *set2 = &job->sets.second;
    const pcell_match_options *options = &job->options;
    const struct json_member members[] = {
        {"matches", json_of_count(job->count)},
        {"norm", json_string(norm_word(options->norm))},
        {"k", json_of_count(options->k)},
        {"cross_check", json_boolean(options->cross_check)},
        {"ratio", options->ratio > 0 ? json_of_number(options->ratio) : json_null()},
        {"max_distance", json_of_number(options->max_distance)},
        {"set1", json_of_text(set1->path)},
        {"set2", json_of_text(set2->path)},
        {"set1_rows", json_of_count(set1->rows)},
        {"set2_rows", json_of_count(set2->rows)},
        {"dimensions", json_of_count(job->sets.dimensions)},
        {"type", json_string(type_word(job->sets.type))},
        {"skipped_rows", json_of_count(set1->non_finite_rows + set2->non_finite_rows)},
        {"skipped_set1_rows", json_of_count(set1->non_finite_rows)},
        {"skipped_set2_rows", json_of_count(set2->non_finite_rows)},
        {0},
    };
    return json_of_members(members);
}

static void print_summary(FILE *stream, const struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    const pcell_usage usage = work_usage(&job->work);
    fprintf(stream, "Matches:   %zu\n", job->count);
    fprintf(stream, "Sets:      %zu and %zu rows of %zu, compared as %s by %s\n", sets->first.rows,
            sets->second.rows, sets->dimensions, type_word(sets->type),
            norm_word(job->options.norm));
    print_segments_and_seconds(stream, &usage, &job->work.seconds);
}

static void print_matches(const struct job *job)
{
    printf("%10s %10s  %s\n", "index1", "index2", "distance");
    for (const pcell_match *match = job->matches; match < job->matches + job->count; match++)
        printf("%10" PRId32 " %10" PRId32 "  %.9g\n", match->index1, match->index2,
               match->distance);
}

static enum exit_status print_report(const struct job *job)
{
    FILE *stream = report_stream(job->arguments);
    if (job->arguments->json)
        return work_report(&job->work, json_of_job(job));
    if (job->arguments->output_path)
        print_summary(stream, job);
    else
        print_matches(job);
    return STATUS_SUCCESS;
}

static enum exit_status run_job(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    RETURN_IF_FAILED(check_match_options(arguments));
    if (work_leads(&job->work))
        RETURN_IF_FAILED(check_outputs(arguments));
    RETURN_IF_FAILED(work_begin(&job->work));
    const bool compares_bits = job->options.norm == PCELL_NORM_HAMMING;
    RETURN_IF_FAILED(read_sets(&job->work, SET2, compares_bits, &job->sets));
    work_end_reading(&job->work);
    RETURN_IF_FAILED(find_matches(job));
    if (!work_leads(&job->work))
        return STATUS_SUCCESS;

    const enum exit_status written = write_matches(job, arguments->output_path);
    const enum exit_status finished = work_finish(&job->work);
    return worse_of(worse_of(written, finished), print_report(job));
}

static enum exit_status run_match(const struct arguments *arguments)
{
    struct job job = {
        .arguments = arguments, .options = arguments->match, .work = work_for(arguments)};
    job.options.norm = arguments->norm.norm;
    const enum exit_status status = run_job(&job);
    free(job.matches);
    work_end(&job.work);
    return status;
}

static const struct option options[] = {
    MATCH_OPTIONS,
    {"-o", "FILE", &output_value, ARGUMENT(output_path),
     "write index pairs as .npy; .csv adds distances"},
    TRACE_OPTION,
    {0},
};

const struct command match_command = {
    .name = "match",
    .operands = "SET1 SET2",
    .file_count = 2,
    .summary = "match each descriptor of SET1 to those of SET2",
    .options = options,
    .uses_ranks = true,
    .run = run_match,
};
