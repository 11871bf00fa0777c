/* pointcell match: read two sets of descriptors, match them, and write or print the matches. */
#include "commands/device_use.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/vector_sets.h"
#include "commands/work.h"

#include <inttypes.h>
#include <stdlib.h>

/* What a run holds until its end. */
struct job {
    const struct arguments *arguments;
    pcell_match_options options;
    struct work work;
    struct vector_sets sets;
    pcell_match *matches;
    size_t count;
};

static enum exit_status check_options(const struct arguments *arguments)
{
    const pcell_match_options *options = &arguments->match;
    if (!arguments->norm.is_given) {
        complain("match needs --norm: l2 or l1 for descriptors such as SIFT, or hamming for "
                 "binary ones such as ORB");
        return STATUS_BAD_INPUT;
    }
    const bool has_ratio = options->ratio > 0;
    if ((has_ratio && options->k > 2) || (!has_ratio && options->cross_check && options->k > 1)) {
        complain("%s keeps only each row's best match, so it cannot go with -k %u",
                 has_ratio ? "--ratio" : "--cross-check", options->k);
        return STATUS_BAD_INPUT;
    }
    return STATUS_SUCCESS;
}

static enum exit_status check_outputs(const struct arguments *arguments)
{
    static const char *const extensions[] = {".npy", ".csv", ".ivecs", NULL};
    const struct named_path set1 = {arguments->files[0], "the first set", NULL};
    const struct named_path set2 = {arguments->files[1], "the second set", NULL};
    const struct named_path matches = {arguments->output_path, "the matches", extensions};
    const struct named_path trace = {arguments->trace_path, "the trace", NULL};
    RETURN_IF_FAILED(CHECK_OUTPUT(matches, set1, set2));
    return CHECK_OUTPUT(trace, set1, set2, matches);
}

static enum exit_status find_matches(struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    job->matches =
        allocate_answers(sets->first.vectors.count, job->options.k * sizeof(pcell_match));
    if (!job->matches)
        return fail_out_of_memory();
    work_begin_computing(&job->work, is_small_for_brute_force(sets));
    RETURN_IF_FAILED(
        checked(pcell_match_sets(job->work.lease, sets->first.vectors, sets->second.vectors,
                                 &job->options, job->matches, &job->count)));
    work_end_computing(&job->work);
    return STATUS_SUCCESS;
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
        {"set1_rows", json_of_count(set1->vectors.count)},
        {"set2_rows", json_of_count(set2->vectors.count)},
        {"dimensions", json_of_count(job->sets.dimensions)},
        {"type", json_string(type_word(job->sets.type))},
        {"skipped_rows", json_of_count(set1->non_finite_rows + set2->non_finite_rows)},
        {"skipped_set1_rows", json_of_count(set1->non_finite_rows)},
        {"skipped_set2_rows", json_of_count(set2->non_finite_rows)},
        {"seconds", json_of_seconds(&job->work.seconds)},
        {"segments", json_of_segments(job->work.lease)},
        {"devices", json_of_devices(job->work.lease)},
        {0},
    };
    return json_of_members(members);
}

static void print_summary(FILE *stream, const struct job *job)
{
    const struct vector_sets *sets = &job->sets;
    const pcell_usage usage = usage_of(job->work.lease);
    fprintf(stream, "Matches:   %zu\n", job->count);
    fprintf(stream, "Sets:      %zu and %zu rows of %zu, compared as %s by %s\n",
            sets->first.vectors.count, sets->second.vectors.count, sets->dimensions,
            type_word(sets->type), norm_word(job->options.norm));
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
        return json_print(stream, json_of_job(job));
    if (job->arguments->output_path)
        print_summary(stream, job);
    else
        print_matches(job);
    return STATUS_SUCCESS;
}

static enum exit_status run_job(struct job *job)
{
    const struct arguments *arguments = job->arguments;
    RETURN_IF_FAILED(check_options(arguments));
    RETURN_IF_FAILED(check_outputs(arguments));
    RETURN_IF_FAILED(work_begin(&job->work, arguments));
    RETURN_IF_FAILED(
        read_sets(&job->sets, arguments->files, job->options.norm == PCELL_NORM_HAMMING));
    work_end_reading(&job->work);
    RETURN_IF_FAILED(find_matches(job));

    const enum exit_status written = write_matches(job, arguments->output_path);
    const enum exit_status finished = work_finish(&job->work);
    return worse_of(worse_of(written, finished), print_report(job));
}

static enum exit_status run_match(const struct arguments *arguments)
{
    struct job job = {.arguments = arguments, .options = arguments->match};
    job.options.norm = arguments->norm.norm;
    const enum exit_status status = run_job(&job);
    free(job.matches);
    free_sets(&job.sets);
    end_device_use(job.work.lease);
    return status;
}

static const struct option options[] = {
    {"--norm", "l2|l1|hamming", &norm_value, ARGUMENT(norm),
     "the distance between two rows (required)"},
    {"-k", "K", &match_count_value, ARGUMENT(match.k), "matches for each row of SET1 (default: 1)"},
    {"--cross-check", NULL, NULL, ARGUMENT(match.cross_check),
     "keep only rows that are each other's nearest"},
    {"--ratio", "R", &ratio_value, ARGUMENT(match.ratio), "keep a match only if d1 < R * d2"},
    {"--max-distance", "D", &length_value, ARGUMENT(match.max_distance),
     "keep a match only if it is within D"},
    {"-o", "FILE", &path_value, ARGUMENT(output_path),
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
    .run = run_match,
};
