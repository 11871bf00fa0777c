/* The format has processes with threads, which here are devices with workers. */
#include "commands/trace.h"

#include "commands/device_use.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const double MICROSECONDS = 1e6;

static json_t *json_of_pair(const char *key, json_t *value)
{
    const struct json_member members[] = {{key, value}, {0}};
    return json_of_members(members);
}

static json_t *naming_event(const char *what, const pcell_task *task, const char *name)
{
    const struct json_member members[] = {
        {"ph", json_string("M")},
        {"name", json_string(what)},
        {"pid", json_of_count(task->device)},
        {"tid", json_of_count(task->worker)},
        {"args", json_of_pair("name", json_of_text(name))},
        {0},
    };
    return json_of_members(members);
}

static json_t *worker_event(const pcell_task *task)
{
    char name[32] = "caller";
    if (task->device > 0 || task->worker > 0)
        snprintf(name, sizeof name, "worker %u", task->worker);
    return naming_event("thread_name", task, name);
}

static json_t *task_event(const pcell_task *task)
{
    const struct json_member members[] = {
        {"ph", json_string("X")},
        {"name", json_of_text(task->codelet)},
        {"pid", json_of_count(task->device)},
        {"tid", json_of_count(task->worker)},
        {"ts", json_of_number(task->start * MICROSECONDS)},
        {"dur", json_of_number((task->end - task->start) * MICROSECONDS)},
        {"args", json_of_pair("segments", json_of_count(task->segments))},
        {0},
    };
    return json_of_members(members);
}

static int by_worker_and_time(const void *left, const void *right)
{
    const pcell_task *a = left;
    const pcell_task *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    if (a->worker != b->worker)
        return a->worker < b->worker ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static json_t *json_of_tasks(pcell_task *tasks, size_t count)
{
    qsort(tasks, count, sizeof *tasks, by_worker_and_time);
    json_t *events = json_array();
    for (const pcell_task *task = tasks; task < tasks + count; task++) {
        const bool is_new_device = task == tasks || task->device != task[-1].device;
        if (is_new_device) {
            const pcell_device device = description_of(task->device);
            events = json_appended(events, naming_event("process_name", task, device.name));
        }
        if (is_new_device || task->worker != task[-1].worker)
            events = json_appended(events, worker_event(task));
        events = json_appended(events, task_event(task));
    }
    return json_of_pair("traceEvents", events);
}

static json_t *json_of_trace(const pcell_lease *lease)
{
    const size_t count = pcell_lease_tasks(lease, NULL, 0);
    pcell_task *tasks = calloc(count + 1, sizeof *tasks);
    if (!tasks)
        return NULL;
    pcell_lease_tasks(lease, tasks, count);
    json_t *trace = json_of_tasks(tasks, count);
    free(tasks);
    return trace;
}

static enum exit_status fail_to_write(const char *path)
{
    complain("%s: cannot write it: %s", path, strerror(errno));
    return STATUS_SYSTEM_FAILED;
}

enum exit_status write_trace(const pcell_lease *lease, const char *path)
{
    if (!path)
        return STATUS_SUCCESS;
    FILE *file = fopen(path, "w");
    if (!file)
        return fail_to_write(path);
    const enum exit_status status = json_print(file, json_of_trace(lease));
    const bool has_failed = ferror(file);
    return fclose(file) != 0 || has_failed ? fail_to_write(path) : status;
}
