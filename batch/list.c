#include "batch/list.h"

#include "batch/text.h"
#include "commands/output_paths.h"
#include "formats/input.h"
#include "support/memory.h"

#include <string.h>
#include <sys/stat.h>

static pcell_status add_line(struct job_list *list, size_t number, struct span line)
{
    const bool is_full = (list->count & (list->count - 1)) == 0;
    if (is_full) {
        struct listed_job *longer =
            memory_resize(list->listed, 2 * list->count + 1, sizeof *longer);
        if (!longer)
            return PCELL_ERROR_MEMORY;
        list->listed = longer;
    }
    char *text = text_of("%.*s", (int)line.length, line.start);
    list->listed[list->count++] = (struct listed_job){number, text, NULL};
    return text ? PCELL_OK : PCELL_ERROR_MEMORY;
}

static pcell_status read_lines(struct job_list *list, struct input *input)
{
    struct span line;
    TRY(input_line(input, &line));
    while (line.length > 0) {
        if (span_contains(line, '\0'))
            return FAIL_AT_LINE(input, "it is not text, so this is not a list of jobs");
        if (line.start[0] != '#')
            TRY(add_line(list, input->line, line));
        TRY(input_line(input, &line));
    }
    return list->count > 0 ? PCELL_OK : FAIL_IN_FILE(input, "it lists no jobs");
}

static pcell_status open_lines(struct job_list *list, const pcell_match_options *for_pairs)
{
    const char *path = list->path;
    const int folder_length = is_stream(path) ? 0 : (int)(base_name(path) - path);
    list->places.inputs = text_of("%.*s", folder_length, path);
    if (!list->places.inputs)
        return PCELL_ERROR_MEMORY;
    struct input input;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK && for_pairs)
        status = FAIL(PCELL_ERROR_ARGUMENT,
                      "%s: a list has the options for matching in its lines; only a folder of "
                      "descriptor files takes them from the batch",
                      path);
    if (status == PCELL_OK)
        status = read_lines(list, &input);
    input_close(&input);
    return status;
}

static pcell_status open_pairs(struct job_list *list, const pcell_match_options *for_pairs)
{
    list->places.inputs = text_of("%s%s", list->path, has_extension(list->path, "/") ? "" : "/");
    if (!list->places.inputs)
        return PCELL_ERROR_MEMORY;
    TRY(pairs_open(&list->pairs, list->path, for_pairs));
    list->count = pairs_count(&list->pairs);
    return PCELL_OK;
}

pcell_status job_list_open(struct job_list *list, const char *path, const char *results_folder,
                           const pcell_match_options *for_pairs)
{
    *list = (struct job_list){.path = path, .places.results = results_folder};
    struct stat file;
    const bool is_folder = stat(path, &file) == 0 && S_ISDIR(file.st_mode);
    return is_folder ? open_pairs(list, for_pairs) : open_lines(list, for_pairs);
}

void job_list_close(struct job_list *list)
{
    for (size_t i = 0; list->listed && i < list->count; i++) {
        memory_free(list->listed[i].line);
        memory_free(list->listed[i].refusal);
    }
    memory_free(list->listed);
    memory_free(list->places.inputs);
    pairs_close(&list->pairs);
}

pcell_status job_list_get(const struct job_list *list, size_t index, struct job *job)
{
    if (!list->listed) {
        char *line = pairs_line(&list->pairs, index);
        const pcell_status status = job_open(job, line, &list->places);
        memory_free(line);
        return status;
    }
    const struct listed_job *listed = &list->listed[index];
    TRY(job_open(job, listed->line, &list->places));
    if (listed->refusal)
        snprintf(job->fault, sizeof job->fault, "%s", listed->refusal);
    return PCELL_OK;
}

pcell_status job_list_visit(const struct job_list *list, job_visitor *visit, void *context)
{
    pcell_status status = PCELL_OK;
    for (size_t index = 0; index < list->count && status == PCELL_OK; index++) {
        struct job job;
        status = job_list_get(list, index, &job);
        if (status == PCELL_OK)
            status = visit(context, index, &job);
        job_close(&job);
    }
    return status;
}
