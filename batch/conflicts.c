#include "batch/conflicts.h"

#include "batch/folder.h"
#include "batch/text.h"
#include "commands/output_paths.h"
#include "support/memory.h"

#include <limits.h>
#include <stdlib.h>

struct claims {
    struct job_list *list;
    json_t *reasons; /* Why a file must not be written, by its one true path. */
};

/* Resolves as much of a path as exists. For memory_free(); NULL without memory. */
static char *true_path(const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return memory_copy_text(resolved);
    for (const char *rest = base_name(path);; rest--) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s.", (int)(rest - path), path);
        const bool starts_a_name = rest == path || rest[-1] == '/';
        if (starts_a_name && realpath(folder, resolved))
            return text_of("%s/%s", resolved, rest);
        if (rest == path)
            return memory_copy_text(path);
    }
}

/* Takes over `reason`. `*earlier` is that of an earlier claim, which stands, or NULL. */
static pcell_status claim(const struct claims *claims, const char *path, json_t *reason,
                          const char **earlier)
{
    char *key = true_path(path);
    *earlier = key ? json_string_value(json_object_get(claims->reasons, key)) : NULL;
    const bool is_noted =
        *earlier || (key && json_object_set_nocheck(claims->reasons, key, reason) == 0);
    memory_free(key);
    json_decref(reason);
    return is_noted ? PCELL_OK : FAIL(PCELL_ERROR_MEMORY, "out of memory");
}

static pcell_status claim_own_files(const struct claims *claims)
{
    static const char *const names[] = {FORMAT_FILE, PCELL_BATCH_RESULTS, SUPERSEDED_FILE};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", claims->list->places.results, names[i]);
        const char *earlier = NULL;
        TRY(claim(claims, path, json_string("it is the batch's own record"), &earlier));
    }
    return PCELL_OK;
}

static pcell_status claim_inputs(const struct claims *claims, const struct inputs *inputs)
{
    const char *earlier = NULL;
    TRY(claim(claims, claims->list->path, json_string("it is the list of jobs"), &earlier));
    const char *path = NULL;
    json_t *number = NULL;
    json_object_foreach(inputs->numbers, path, number)
    {
        const size_t reader = inputs->files[json_integer_value(number)].first_job;
        json_t *reason = json_sprintf("job %zu reads it", job_list_number(claims->list, reader));
        TRY(claim(claims, path, reason, &earlier));
    }
    return PCELL_OK;
}

static pcell_status claim_outputs(void *context, size_t index, const struct job *job)
{
    const struct claims *claims = context;
    struct listed_job *listed = &claims->list->listed[index];
    for (size_t i = 0; i < job_named_outputs(job); i++) {
        const char *path = job->outputs.items[i];
        const char *earlier = NULL;
        if (!is_stream(path))
            TRY(claim(claims, path, json_sprintf("job %zu writes it", listed->number), &earlier));
        if (!earlier)
            continue;
        listed->refusal = text_of("%s: %s, and jobs run in any order, so this one cannot write it",
                                  path, earlier);
        return listed->refusal ? PCELL_OK : PCELL_ERROR_MEMORY;
    }
    return PCELL_OK;
}

static pcell_status claim_all(struct claims *claims, const struct inputs *inputs,
                              const char *own_output)
{
    TRY(claim_own_files(claims));
    TRY(claim_inputs(claims, inputs));
    if (claims->list->listed)
        TRY(job_list_visit(claims->list, claim_outputs, claims));
    const char *earlier = NULL;
    if (own_output && !is_stream(own_output))
        TRY(claim(claims, own_output, json_null(), &earlier));
    if (earlier)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: %s, so the matches cannot go there", own_output,
                    earlier);
    return PCELL_OK;
}

pcell_status refuse_conflicts(struct job_list *list, const struct inputs *inputs,
                              const char *own_output)
{
    struct claims claims = {list, json_object()};
    const pcell_status status = claim_all(&claims, inputs, own_output);
    json_decref(claims.reasons);
    return status;
}
