#include "batch/colmap.h"

#include "commands/output_paths.h"
#include "formats/span.h"

#include <pointcell/files.h>

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

struct census {
    const struct job_list *list;
    json_t *paths; /* Of the descriptor files, by their images' names. */
};

struct listing {
    const struct results *results;
    struct output output;
};

static bool is_match(const struct job *job)
{
    return !job->fault[0] && job->arguments.command == &match_command;
}

/* The descriptors of photo.jpg are in photo.jpg.npy. */
static struct span image_name(const char *path)
{
    const char *name = base_name(path);
    const char *dot = strrchr(name, '.');
    return (struct span){name, dot ? (size_t)(dot - name) : strlen(name)};
}

static pcell_status check_image(json_t *paths, const char *path)
{
    if (strpbrk(base_name(path), " \t\r\n"))
        return FAIL(PCELL_ERROR_ARGUMENT, "%s: COLMAP's list cannot hold a name with a blank",
                    path);
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)image_name(path).length, image_name(path).start);
    const char *earlier = json_string_value(json_object_get(paths, name));
    if (earlier && strcmp(earlier, path) != 0 && !are_same_file(earlier, path))
        return FAIL(PCELL_ERROR_ARGUMENT, "%s and %s would both be %s in COLMAP's list", earlier,
                    path, name);
    if (!earlier && json_object_set_new_nocheck(paths, name, json_string_nocheck(path)) != 0)
        return FAIL(PCELL_ERROR_MEMORY, "out of memory");
    return PCELL_OK;
}

static pcell_status check_job(void *context, size_t index, const struct job *job)
{
    const struct census *census = context;
    if (!is_match(job))
        return PCELL_OK;
    if (is_stream(job->arguments.output_path))
        return FAIL(PCELL_ERROR_ARGUMENT, "job %zu: COLMAP's list needs its matches in a file",
                    job_list_number(census->list, index));
    TRY(check_image(census->paths, job->arguments.files[0]));
    return check_image(census->paths, job->arguments.files[1]);
}

pcell_status colmap_check(const char *path, const struct job_list *list)
{
    if (!is_stream(path) && !can_write(path))
        return FAIL(PCELL_ERROR_FILE, "%s: cannot create it: %s", path, strerror(errno));
    struct census census = {list, json_object()};
    const pcell_status status = job_list_visit(list, check_job, &census);
    json_decref(census.paths);
    return status;
}

static pcell_status write_image_name(struct output *output, const char *path, const char *ending)
{
    const struct span name = image_name(path);
    TRY(output_write(output, name.start, name.length));
    return output_write(output, ending, strlen(ending));
}

static pcell_status write_rows(struct output *output, pcell_vectors matches)
{
    for (size_t row = 0; row < matches.count && matches.dimensions >= 2; row++) {
        const double *indices = (const double *)matches.data + row * matches.dimensions;
        char line[48];
        const int length =
            snprintf(line, sizeof line, "%ld %ld\n", (long)indices[0], (long)indices[1]);
        TRY(output_write(output, line, (size_t)length));
    }
    return PCELL_OK;
}

static pcell_status write_matches(struct output *output, const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0 && file.st_size == 0)
        return PCELL_OK; /* No matches, in a format that has no header. */
    pcell_array *as_saved = NULL;
    pcell_array *doubles = NULL;
    pcell_status status = pcell_array_read(path, &as_saved);
    if (status == PCELL_OK)
        status = pcell_array_convert(pcell_array_vectors(as_saved), PCELL_FLOAT64, &doubles);
    if (status == PCELL_OK)
        status = write_rows(output, pcell_array_vectors(doubles));
    pcell_array_free(as_saved);
    pcell_array_free(doubles);
    return status;
}

static pcell_status write_job(void *context, size_t index, const struct job *job)
{
    struct listing *listing = context;
    if (!is_match(job) || listing->results->lines[index].status != STATUS_SUCCESS)
        return PCELL_OK;
    TRY(write_image_name(&listing->output, job->arguments.files[0], " "));
    TRY(write_image_name(&listing->output, job->arguments.files[1], "\n"));
    TRY(write_matches(&listing->output, job->arguments.output_path));
    return output_write(&listing->output, "\n", 1);
}

pcell_status colmap_write(const char *path, const struct results *results)
{
    struct listing listing = {.results = results};
    pcell_status status = output_open(&listing.output, path);
    if (status == PCELL_OK)
        status = job_list_visit(results->list, write_job, &listing);
    return output_close(&listing.output, status);
}
