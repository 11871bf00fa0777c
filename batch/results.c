#include "batch/results.h"

#include "batch/earlier_results.h"
#include "batch/text.h"
#include "support/memory.h"

#include <pointcell/batch.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static pcell_status fail_to(const char *act, const struct results *results)
{
    return FAIL(PCELL_ERROR_SYSTEM, "%s: cannot %s it: %s", results->path, act, strerror(errno));
}

pcell_status results_open(struct results *results, const struct job_list *list,
                          const struct inputs *inputs)
{
    *results = (struct results){.list = list, .inputs = inputs, .descriptor = -1};
    results->path = text_of("%s/" PCELL_BATCH_RESULTS, list->places.results);
    results->lines = memory_zeroed(list->count, sizeof *results->lines);
    if (!results->path || !results->lines)
        return PCELL_ERROR_MEMORY;
    TRY(keep_earlier_results(results));
    results->descriptor = open(results->path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    return results->descriptor >= 0 ? PCELL_OK : fail_to("create", results);
}

void results_close(struct results *results)
{
    if (results->path && results->descriptor >= 0)
        close(results->descriptor);
    memory_free(results->path);
    memory_free(results->lines);
}

/* The outcome's record, with the job's number and fingerprint first. NULL without memory. */
static char *enter_line(struct results *results, const struct outcome *outcome)
{
    const size_t job = outcome->job;
    char *line =
        text_of("{\"job\":%zu,\"fingerprint\":\"%016" PRIx64 "\",%.*s\n",
                job_list_number(results->list, job), results->inputs->jobs[job].fingerprint,
                (int)outcome->length - 1, outcome->record + 1);
    if (!line)
        return NULL;
    results->lines[job] = (struct result_line){results->bytes, (uint32_t)strlen(line),
                                               outcome->status, outcome->has_warnings};
    results->bytes += results->lines[job].length;
    results->line_count++;
    return line;
}

static pcell_status append(const struct results *results, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        const ssize_t written = write(results->descriptor, text, left);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return fail_to("write", results);
        text += written;
        left -= (size_t)written;
    }
    return PCELL_OK;
}

pcell_status results_add(struct results *results, const struct outcome *outcome)
{
    char *line = enter_line(results, outcome);
    const pcell_status status = line ? append(results, line) : PCELL_ERROR_MEMORY;
    memory_free(line);
    return status;
}

pcell_status results_carry_over(struct results *results, const struct outcome *outcome,
                                struct output *output)
{
    char *line = enter_line(results, outcome);
    const pcell_status status =
        line ? output_write(output, line, strlen(line)) : PCELL_ERROR_MEMORY;
    memory_free(line);
    return status;
}

/* Free `*text` whether or not this succeeds. */
static pcell_status read_line(const struct results *results, size_t job, char **text)
{
    const struct result_line line = results->lines[job];
    *text = memory_zeroed((size_t)line.length + 1, 1);
    if (!*text)
        return PCELL_ERROR_MEMORY;
    errno = ENODATA;
    if (pread(results->descriptor, *text, line.length, (off_t)line.start) != (ssize_t)line.length)
        return fail_to("read", results);
    return PCELL_OK;
}

pcell_status results_error(const struct results *results, size_t job, char *text, size_t room)
{
    char *line = NULL;
    const pcell_status status = read_line(results, job, &line);
    json_t *record = status == PCELL_OK ? json_loads(line, 0, NULL) : NULL;
    const char *error = json_string_value(json_object_get(record, "error"));
    snprintf(text, room, "%s", error ? error : "");
    json_decref(record);
    memory_free(line);
    return status;
}

pcell_status results_sort(const struct results *results)
{
    struct output output;
    pcell_status status = output_open(&output, results->path);
    for (size_t job = 0; job < results->list->count && status == PCELL_OK; job++) {
        char *line = NULL;
        status = read_line(results, job, &line);
        if (status == PCELL_OK)
            status = output_write(&output, line, results->lines[job].length);
        memory_free(line);
    }
    return output_close(&output, status);
}
