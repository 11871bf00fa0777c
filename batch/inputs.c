#include "batch/inputs.h"

#include "batch/glimpse.h"
#include "commands/output_paths.h"
#include "runtime/hash.h"
#include "support/memory.h"

#include <sys/stat.h>

/* A job holds a file's rows, an index of them and its answers. */
enum { BYTES_PER_FILE_BYTE = 4, COMPRESSION = 8 };

static struct input_file look_at(const char *path, size_t job)
{
    struct stat file = {0};
    stat(path, &file); /* The job tells of a file that is missing. */
    const int64_t changed[] = {file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
    const uint64_t glimpse = glimpse_file(path);
    const bool is_compressed = has_extension(path, ".laz") || has_extension(path, ".png");
    return (struct input_file){
        .glimpse = glimpse,
        .stamp = hash_bytes(glimpse, changed, sizeof changed),
        .bytes = (size_t)file.st_size * BYTES_PER_FILE_BYTE * (is_compressed ? COMPRESSION : 1),
        .first_job = job,
    };
}

/* Each further neighbour of a row takes no more than the row does in its file. */
static size_t further_answer_bytes(const struct inputs *inputs, const struct job *job)
{
    const struct arguments *arguments = &job->arguments;
    const bool is_knn = arguments->command == &knn_command;
    const unsigned k = is_knn ? arguments->k : arguments->match.k;
    if (job->fault[0] || k <= 1)
        return 0;
    const size_t asker = inputs_number(inputs, arguments->files[is_knn ? 1 : 0]);
    return inputs->files[asker].bytes / BYTES_PER_FILE_BYTE * (k - 1);
}

static pcell_status add_file(struct inputs *inputs, const char *path, size_t job)
{
    const size_t count = inputs->file_count;
    const bool is_full = (count & (count - 1)) == 0;
    if (is_full) {
        struct input_file *longer = memory_resize(inputs->files, 2 * count + 1, sizeof *longer);
        if (!longer)
            return PCELL_ERROR_MEMORY;
        inputs->files = longer;
    }
    if (json_object_set_new_nocheck(inputs->numbers, path, json_integer((json_int_t)count)) != 0)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    const struct input_file file = inputs->files[inputs->file_count++] = look_at(path, job);
    inputs->list_identity = hash_bytes(inputs->list_identity, &file.glimpse, sizeof file.glimpse);
    return PCELL_OK;
}

static pcell_status survey_job(void *context, size_t index, const struct job *job)
{
    struct inputs *inputs = context;
    struct job_facts *facts = &inputs->jobs[index];
    facts->fingerprint = job->identity;
    inputs->list_identity = hash_bytes(inputs->list_identity, &job->identity, sizeof job->identity);
    for (size_t i = 0; i < job->inputs.count; i++) {
        const char *path = job->inputs.items[i];
        if (!json_object_get(inputs->numbers, path))
            TRY(add_file(inputs, path, index));
        struct input_file *file = &inputs->files[inputs_number(inputs, path)];
        file->last_job = index;
        file->uses++;
        facts->fingerprint = hash_bytes(facts->fingerprint, &file->stamp, sizeof file->stamp);
        facts->bytes += file->bytes;
    }
    facts->bytes += further_answer_bytes(inputs, job);
    return PCELL_OK;
}

pcell_status inputs_survey(struct inputs *inputs, const struct job_list *list)
{
    *inputs = (struct inputs){.numbers = json_object(), .list_identity = HASH_START};
    inputs->jobs = memory_zeroed(list->count, sizeof *inputs->jobs);
    return inputs->jobs ? job_list_visit(list, survey_job, inputs) : PCELL_ERROR_MEMORY;
}

void inputs_free(struct inputs *inputs)
{
    json_decref(inputs->numbers);
    memory_free(inputs->files);
    memory_free(inputs->jobs);
}

size_t inputs_number(const struct inputs *inputs, const char *path)
{
    return (size_t)json_integer_value(json_object_get(inputs->numbers, path));
}
