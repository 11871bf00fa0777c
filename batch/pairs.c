#include "batch/pairs.h"

#include "batch/text.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Not .txt, which would take in notes and lists. */
static int is_descriptor_file(const struct dirent *entry)
{
    static const char *const extensions[] = {".npy", ".fvecs", ".bvecs", ".ivecs", ".csv", ".tsv"};
    for (size_t i = 0; i < sizeof extensions / sizeof extensions[0]; i++)
        if (has_extension(entry->d_name, extensions[i]))
            return entry->d_name[0] != '.';
    return false;
}

static int by_name(const struct dirent **first, const struct dirent **second)
{
    return strcmp((*first)->d_name, (*second)->d_name);
}

static pcell_status spell_options(const pcell_match_options *given, char **text)
{
    pcell_match_options options;
    pcell_match_options_init(&options);
    TRY(sized_read(given, &options, sizeof options, "pcell_match_options"));
    /* Matching nothing has the library judge the options once, and not in every job. */
    const pcell_vectors none = pcell_vectors_of(NULL, 0, 1, PCELL_UINT8);
    size_t count = 0;
    TRY(pcell_match_sets(NULL, none, none, &options, NULL, &count));

    char ratio[48] = "";
    char distance[48] = "";
    if (options.ratio > 0)
        snprintf(ratio, sizeof ratio, " --ratio %.17g", options.ratio);
    if (isfinite(options.max_distance))
        snprintf(distance, sizeof distance, " --max-distance %.17g", options.max_distance);
    *text = text_of("--norm %s -k %u%s%s%s", norm_word(options.norm), options.k,
                    options.cross_check ? " --cross-check" : "", ratio, distance);
    return *text ? PCELL_OK : PCELL_ERROR_MEMORY;
}

pcell_status pairs_open(struct pairs *pairs, const char *folder, const pcell_match_options *options)
{
    *pairs = (struct pairs){0};
    if (!options)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: matching all pairs of a folder needs a norm",
                    folder);
    TRY(spell_options(options, &pairs->options));
    const int count = scandir(folder, &pairs->files, is_descriptor_file, by_name);
    if (count < 0)
        return FAIL(PCELL_ERROR_FILE, "%s: cannot list it: %s", folder, strerror(errno));
    pairs->file_count = (size_t)count;
    if (count < 2)
        return FAIL(PCELL_ERROR_FILE,
                    "%s: pairs need at least two .npy, .fvecs, .bvecs, .ivecs, .csv or .tsv files, "
                    "and it has %d",
                    folder, count);
    return PCELL_OK;
}

void pairs_close(struct pairs *pairs)
{
    for (size_t i = 0; i < pairs->file_count; i++)
        free(pairs->files[i]);
    free((void *)pairs->files);
    memory_free(pairs->options);
}

struct word {
    char text[2 * sizeof((struct dirent){0}.d_name)];
};

static struct word escaped(const char *name)
{
    struct word word = {""};
    for (char *letter = word.text; *name; name++) {
        *letter++ = '\\';
        *letter++ = *name;
    }
    return word;
}

char *pairs_line(const struct pairs *pairs, size_t pair)
{
    size_t first = 0;
    for (size_t partners = pairs->file_count - 1; pair >= partners; partners--, first++)
        pair -= partners;
    const size_t second = first + 1 + pair;
    return text_of("match %s -- %s %s", pairs->options, escaped(pairs->files[first]->d_name).text,
                   escaped(pairs->files[second]->d_name).text);
}
