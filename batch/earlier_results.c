#include "batch/earlier_results.h"

#include "batch/folder.h"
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

static pcell_status check_outputs(const struct job_list *list, size_t index, bool *are_there)
{
    struct job job;
    const pcell_status status = job_list_get(list, index, &job);
    *are_there = !job.fault[0];
    for (size_t i = 0; i < job.outputs.count; i++)
        *are_there = *are_there && access(job.outputs.items[i], F_OK) == 0;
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

static pcell_status carry_over(struct review *review, size_t job, json_t *record,
                               enum exit_status status)
{
    json_object_del(record, "job");
    json_object_del(record, "fingerprint");
    struct outcome outcome = {.job = job, .status = status, .record = record_text(record)};
    if (!outcome.record)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    outcome.length = strlen(outcome.record);
    const pcell_status carried = results_carry_over(review->results, &outcome, &review->kept);
    free(outcome.record);
    return carried;
}

/* `record` is NULL if the line is not JSON. */
static pcell_status judge(struct review *review, const char *line, json_t *record)
{
    const char *fingerprint = json_string_value(json_object_get(record, "fingerprint"));
    const json_t *status = json_object_get(record, "exit_status");
    if (!fingerprint || !json_is_integer(status))
        return strchr(line, '\n') ? supersede(review, line) : PCELL_OK;
    const enum exit_status ending = (enum exit_status)json_integer_value(status);
    if (ending != STATUS_SUCCESS && ending != STATUS_NOT_CONVERGED)
        return PCELL_OK;

    const struct known_job *job = find_waiting(review, strtoull(fingerprint, NULL, 16));
    bool holds = false;
    if (job)
        TRY(check_outputs(review->results->list, job->index, &holds));
    return job && holds ? carry_over(review, job->index, record, ending) : supersede(review, line);
}

static pcell_status judge_lines(struct review *review, FILE *earlier)
{
    pcell_status status = PCELL_OK;
    char *line = NULL;
    size_t room = 0;
    while (status == PCELL_OK && getline(&line, &room, earlier) > 0) {
        json_t *record = json_loads(line, 0, NULL);
        status = judge(review, line, record);
        json_decref(record);
    }
    if (status == PCELL_OK && !feof(earlier))
        status = FAIL(PCELL_ERROR_SYSTEM, "%s: cannot read it: %s", review->results->path,
                      strerror(errno));
    free(line);
    return status;
}

/* What is superseded is safe before the old file is replaced. */
static pcell_status rewrite(struct review *review, FILE *earlier)
{
    const struct results *results = review->results;
    for (size_t index = 0; index < results->list->count; index++)
        review->jobs[index] = (struct known_job){results->inputs->jobs[index].fingerprint, index};
    qsort(review->jobs, results->list->count, sizeof *review->jobs, by_fingerprint);

    pcell_status status = output_open(&review->kept, results->path);
    if (status == PCELL_OK)
        status = judge_lines(review, earlier);
    if (review->superseded && fclose(review->superseded) != 0 && status == PCELL_OK)
        status = fail_to_supersede(review);
    return output_close(&review->kept, status);
}

pcell_status keep_earlier_results(struct results *results)
{
    FILE *earlier = fopen(results->path, "re");
    if (!earlier && errno == ENOENT)
        return PCELL_OK;
    if (!earlier)
        return FAIL(PCELL_ERROR_FILE, "%s: cannot open it: %s", results->path, strerror(errno));

    struct review review = {
        .results = results,
        .jobs = memory_zeroed(results->list->count, sizeof *review.jobs),
        .superseded_path = text_of("%s/" SUPERSEDED_FILE, results->list->places.results),
    };
    const pcell_status status =
        review.jobs && review.superseded_path ? rewrite(&review, earlier) : PCELL_ERROR_MEMORY;
    fclose(earlier);
    memory_free(review.jobs);
    memory_free(review.superseded_path);
    return status;
}
