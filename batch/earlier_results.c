#include "batch/earlier_results.h"

#include "batch/folder.h"
#include "batch/glimpse.h"
#include "batch/text.h"
#include "support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct known_job {
    uint64_t fingerprint;
    size_t index;
};

struct review {
    struct results *results;
    struct known_job *jobs; /* In order of fingerprint, and then of index. */
    struct output kept;
    char *superseded_path;
    FILE *superseded; /* NULL until it is needed. */
    bool is_reviving; /* The lines are the superseded ones. */
};

static int by_fingerprint(const void *left, const void *right)
{
    const struct known_job *a = left;
    const struct known_job *b = right;
    if (a->fingerprint != b->fingerprint)
        return a->fingerprint < b->fingerprint ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* A list may have the same job twice. Gives the first that has no line, or NULL. */
static const struct known_job *find_waiting(const struct review *review, uint64_t fingerprint)
{
    const struct known_job *first = review->jobs;
    const struct known_job *end = first + review->results->list->count;
    for (const struct known_job *last = end; first < last;) {
        const struct known_job *middle = first + (last - first) / 2;
        if (middle->fingerprint < fingerprint)
            first = middle + 1;
        else
            last = middle;
    }
    for (; first < end && first->fingerprint == fingerprint; first++)
        if (review->results->lines[first->index].length == 0)
            return first;
    return NULL;
}

/* 0 if the record has none. */
static uint64_t hash_in(const json_t *record, const char *key)
{
    const char *digits = json_string_value(json_object_get(record, key));
    return digits ? strtoull(digits, NULL, 16) : 0;
}

static pcell_status check_outputs(const struct job_list *list, size_t index, const json_t *record,
                                  bool *are_intact)
{
    struct job job;
    const pcell_status status = job_list_get(list, index, &job);
    *are_intact = !job.fault[0] && glimpse_outputs(&job) == hash_in(record, "outputs_fingerprint");
    job_close(&job);
    return status;
}

static pcell_status fail_to_supersede(const struct review *review)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot write it: %s", review->superseded_path,
                strerror(errno));
}

static pcell_status supersede(struct review *review, const char *line)
{
    if (!review->superseded)
        review->superseded = fopen(review->superseded_path, "ae");
    if (!review->superseded || fputs(line, review->superseded) < 0)
        return fail_to_supersede(review);
    return PCELL_OK;
}

static enum exit_status ending_of(const json_t *record)
{
    return (enum exit_status)json_integer_value(json_object_get(record, "exit_status"));
}

static pcell_status carry_over(struct review *review, size_t job, json_t *record)
{
    json_object_del(record, "job");
    json_object_del(record, "fingerprint");
    struct outcome outcome = {
        .job = job,
        .status = ending_of(record),
        .has_warnings = json_array_size(json_object_get(record, "warnings")) > 0,
        .record = record_text(record),
    };
    if (!outcome.record)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    outcome.length = strlen(outcome.record);
    const pcell_status carried = results_carry_over(review->results, &outcome, &review->kept);
    free(outcome.record);
    return carried;
}

/* `record` is NULL if the line is not JSON. One that was torn, or tells of a failure, is dropped.
 */
static pcell_status judge(struct review *review, const char *line, json_t *record)
{
    if (record ? ending_of(record) > STATUS_NOT_CONVERGED : !strchr(line, '\n'))
        return PCELL_OK;
    const struct known_job *job = find_waiting(review, hash_in(record, "fingerprint"));
    bool holds = false;
    if (job)
        TRY(check_outputs(review->results->list, job->index, record, &holds));
    if (job && holds)
        return carry_over(review, job->index, record);
    return review->is_reviving ? PCELL_OK : supersede(review, line);
}

static pcell_status judge_file(struct review *review, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file && errno == ENOENT)
        return PCELL_OK;
    if (!file)
        return FAIL(PCELL_ERROR_FILE, "%s: cannot open it: %s", path, strerror(errno));
    pcell_status status = PCELL_OK;
    char *line = NULL;
    size_t room = 0;
    while (status == PCELL_OK && getline(&line, &room, file) > 0) {
        json_t *record = json_loads(line, 0, NULL);
        status = judge(review, line, record);
        json_decref(record);
    }
    if (status == PCELL_OK && !feof(file))
        status = FAIL(PCELL_ERROR_SYSTEM, "%s: cannot read it: %s", path, strerror(errno));
    free(line);
    fclose(file);
    return status;
}

/* Superseded lines get a second look, so that one run with a mistake in its jobs costs nothing. */
static pcell_status judge_both_files(struct review *review)
{
    const struct results *results = review->results;
    const pcell_status status = judge_file(review, results->path);
    if (review->superseded && fclose(review->superseded) != 0 && status == PCELL_OK)
        return fail_to_supersede(review);
    if (status != PCELL_OK || results->line_count == results->list->count)
        return status;
    review->is_reviving = true;
    return judge_file(review, review->superseded_path);
}

/* What is superseded is safe before the old file is replaced. */
static pcell_status rewrite(struct review *review)
{
    const struct results *results = review->results;
    for (size_t index = 0; index < results->list->count; index++)
        review->jobs[index] = (struct known_job){results->inputs->jobs[index].fingerprint, index};
    qsort(review->jobs, results->list->count, sizeof *review->jobs, by_fingerprint);

    pcell_status status = output_open(&review->kept, results->path);
    if (status == PCELL_OK)
        status = judge_both_files(review);
    return output_close(&review->kept, status);
}

pcell_status keep_earlier_results(struct results *results)
{
    /* Without that file, the user wants a fresh start. */
    if (access(results->path, F_OK) != 0 && errno == ENOENT)
        return PCELL_OK;

    struct review review = {
        .results = results,
        .jobs = memory_zeroed(results->list->count, sizeof *review.jobs),
        .superseded_path = text_of("%s/" SUPERSEDED_FILE, results->list->places.results),
    };
    const pcell_status status =
        review.jobs && review.superseded_path ? rewrite(&review) : PCELL_ERROR_MEMORY;
    memory_free(review.jobs);
    memory_free(review.superseded_path);
    return status;
}
