#include "batch/job.h"

#include "batch/text.h"
#include "batch/words.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/register_options.h"
#include "runtime/hash.h"
#include "support/memory.h"

#include <inttypes.h>
#include <sys/param.h>

enum { LONGEST_STEM = 100 };

static const struct command *const job_commands[] = {&register_command, &match_command,
                                                     &knn_command, NULL};

static void note_fault(void *context, const char *text)
{
    struct job *job = context;
    snprintf(job->fault, sizeof job->fault, "%s", text);
}

static bool names_a_job(const char *word)
{
    for (const struct command *const *command = job_commands; *command; command++)
        if (word && strcmp((*command)->name, word) == 0)
            return true;
    return false;
}

static void parse(struct job *job)
{
    char *const *words = job->words;
    if (words[0] && strcmp(words[0], "pointcell") == 0)
        words++;
    for (char *const *word = words; *word; word++)
        job->identity = hash_text(job->identity, *word);

    const struct voice voice = {note_fault, note_fault, NULL, job};
    const struct voice *callers = speak_through(&voice);
    if (!names_a_job(words[0]))
        complain("a job starts with register, match or knn, not '%s'", words[0] ? words[0] : "");
    else if (parse_arguments(job_commands, words, &job->arguments) &&
             (job->arguments.help || job->arguments.version))
        complain("--help and --version are not jobs");
    speak_through(callers);
}

/* Hands `path`, which is NULL if memory ran out, to a list and to a member of the arguments. */
static pcell_status adopt(char *path, struct path_list *list, const char **member)
{
    if (!path)
        return PCELL_ERROR_MEMORY;
    *member = list->items[list->count++] = path;
    return PCELL_OK;
}

static pcell_status resolve(const char *folder, struct path_list *list, const char **member)
{
    if (!*member)
        return PCELL_OK;
    return adopt(text_of("%s%s", **member == '/' ? "" : folder, *member), list, member);
}

static pcell_status resolve_paths(struct job *job, const char *folder)
{
    struct arguments *arguments = &job->arguments;
    for (size_t file = 0; file < arguments->file_count; file++)
        TRY(resolve(folder, &job->inputs, &arguments->files[file]));
    for (const struct option *option = arguments->command->options; option->name; option++) {
        void *member = (char *)arguments + option->offset;
        const bool is_guess = option->kind == &guess_value && !starts_globally(arguments);
        if (option->kind == &path_value || is_guess)
            TRY(resolve(folder, &job->inputs, member));
        else if (option->kind == &output_value)
            TRY(resolve(folder, &job->outputs, member));
    }
    return PCELL_OK;
}

struct stem {
    char text[LONGEST_STEM + 1];
};

/* A file's name without its extension, and without dots that would hide it or lead upwards. It is
 * plain ASCII, since a record cannot spell a name that is not UTF-8. */
static struct stem stem_of(const char *path)
{
    const char *name = base_name(path) + strspn(base_name(path), ".");
    const char *dot = strrchr(name, '.');
    const size_t length = MIN(dot ? (size_t)(dot - name) : strlen(name), LONGEST_STEM);
    struct stem stem = {"_"};
    for (size_t i = 0; i < length; i++)
        stem.text[i] = (char)(name[i] >= ' ' && name[i] <= '~' ? name[i] : '_');
    return stem;
}

/* The name does not depend on the line's number, so it outlasts changes to the rest of the list. */
static pcell_status add_answer(struct job *job, const char *folder, const char *key,
                               const char **member)
{
    const struct stem first = stem_of(job->arguments.files[0]);
    const struct stem second = stem_of(job->arguments.files[1]);
    const int kind_length = (int)strcspn(key, "_");
    char *path = text_of("%s/%.*s/%s/%s-%016" PRIx64 ".npy", folder, kind_length, key, first.text,
                         second.text, job->identity);
    TRY(adopt(path, &job->outputs, member));
    job->answers[job->answer_count++] = (struct answer_file){key, path + strlen(folder) + 1};
    return PCELL_OK;
}

/* A job has no standard output to list its answers on. */
static pcell_status add_answers(struct job *job, const char *folder)
{
    struct arguments *arguments = &job->arguments;
    if (arguments->command == &match_command && !arguments->output_path)
        return add_answer(job, folder, "matches_file", &arguments->output_path);
    if (arguments->command != &knn_command || arguments->indices_path || arguments->distances_path)
        return PCELL_OK;
    TRY(add_answer(job, folder, "indices_file", &arguments->indices_path));
    return add_answer(job, folder, "distances_file", &arguments->distances_path);
}

pcell_status job_open(struct job *job, const char *line, const struct job_places *places)
{
    *job = (struct job){.identity = HASH_START};
    const pcell_status status = line ? split_words(line, &job->words) : PCELL_ERROR_MEMORY;
    if (status == PCELL_ERROR_MEMORY)
        return status;
    if (status == PCELL_OK)
        parse(job);
    else
        note_fault(job, pcell_last_error());
    if (job->fault[0])
        return PCELL_OK;
    TRY(resolve_paths(job, places->inputs));
    return add_answers(job, places->results);
}

void job_close(struct job *job)
{
    for (size_t i = 0; i < job->inputs.count; i++)
        memory_free(job->inputs.items[i]);
    for (size_t i = 0; i < job->outputs.count; i++)
        memory_free(job->outputs.items[i]);
    memory_free((void *)job->words);
}
