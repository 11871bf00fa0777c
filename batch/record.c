#include "batch/record.h"

#include "batch/folder.h"
#include "batch/glimpse.h"
#include "commands/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 16 };

struct hearing {
    struct job *job;
    json_t *warnings;
};

static void keep_complaint(void *context, const char *text)
{
    struct job *job = ((struct hearing *)context)->job;
    if (!job->fault[0])
        snprintf(job->fault, sizeof job->fault, "%s", text);
}

static void keep_warning(void *context, const char *text)
{
    struct hearing *hearing = context;
    if (json_array_size(hearing->warnings) < MOST_WARNINGS)
        hearing->warnings = json_appended(hearing->warnings, json_of_text(text));
}

static enum exit_status run(struct job *job)
{
    if (job->fault[0])
        return STATUS_BAD_INPUT;
    for (size_t i = job_named_outputs(job); i < job->outputs.count; i++)
        RETURN_IF_FAILED(checked(make_folders_for(job->outputs.items[i])));
    return job->arguments.command->run(&job->arguments);
}

static uint64_t count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static pcell_usage usage_in(const json_t *report)
{
    const json_t *segments = json_object_get(report, "segments");
    return (pcell_usage){.cpu_segments = count_at(segments, "cpu"),
                         .cpu_worker_segments = count_at(segments, "cpu_workers"),
                         .opencl_segments = count_at(segments, "opencl"),
                         .cuda_segments = count_at(segments, "cuda")};
}

static json_t *with(json_t *record, const char *key, json_t *value)
{
    const struct json_member members[] = {{key, value}, {0}};
    return json_extended(record, members);
}

static json_t *complete(json_t *report, const struct job *job, enum exit_status status)
{
    const struct command *command = job->arguments.command;
    json_t *record = report ? report : with(json_object(), "status", json_string("error"));
    record = with(record, "command", command ? json_string(command->name) : json_null());
    record = with(record, "exit_status", json_integer(status));
    if (status >= STATUS_BAD_INPUT)
        return with(record, "error", json_of_text(job->fault));
    for (size_t i = 0; i < job->answer_count; i++)
        record = with(record, job->answers[i].key, json_of_text(job->answers[i].path));
    return with(record, "outputs_fingerprint", json_sprintf("%016" PRIx64, glimpse_outputs(job)));
}

void run_for_record(struct job *job, const pcell_cluster *cluster, struct outcome *outcome)
{
    json_t *report = NULL;
    job->arguments.json = true;
    job->arguments.venue.report = &report;
    struct hearing hearing = {job, json_array()};
    const struct voice voice = {keep_complaint, keep_warning, NULL, &hearing};
    const struct voice *earlier = speak_through(&voice);
    outcome->status = run(job);
    speak_through(earlier);
    job->arguments.venue.report = NULL;

    outcome->usage = usage_in(report);
    outcome->has_warnings = json_array_size(hearing.warnings) > 0;
    json_t *record = with(complete(report, job, outcome->status), "warnings", hearing.warnings);
    if (cluster)
        record = with(record, "rank", json_of_count(pcell_cluster_rank(cluster)));
    outcome->record = record_text(record);
    outcome->length = outcome->record ? strlen(outcome->record) : 0;
    json_decref(record);
}

char *record_text(const json_t *record)
{
    return record ? json_dumps(record, JSON_COMPACT | JSON_REAL_PRECISION(17)) : NULL;
}
