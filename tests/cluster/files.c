#include "tests/cluster/files.h"

#include "tests/cli/room.h"

#include <pointcell/batch.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum { DIMENSIONS = 32, BASE_ROWS = 1001, QUERY_ROWS = 200 };

static void save_descriptors(const char *name, size_t rows)
{
    static double values[BASE_ROWS * DIMENSIONS];
    uint64_t seed = rows;
    for (size_t i = 0; i < rows * DIMENSIONS; i++)
        values[i] = 0.3F * (float)random_below(&seed, 2);
    values[(rows - 2) * DIMENSIONS] = NAN;
    save_array(name, PCELL_FLOAT32, rows, DIMENSIONS, values);
}

void save_inputs(void)
{
    save_plain_room();
    save_descriptors("base.npy", BASE_ROWS);
    save_descriptors("queries.npy", QUERY_ROWS);
    struct sample list = {0};
    for (int round = 1; round <= ROUNDS_OF_JOBS; round++) {
        put_text(&list, "knn base.npy queries.npy -k %d\n", round);
        put_text(&list, "match queries.npy base.npy --norm l2 -k %d\n", round);
        put_text(&list, "register source.ply target.ply --voxel 0.%d\n", 4 + round);
    }
    save_sample("jobs.txt", &list);
}

void assert_same_file(const char *path, const char *expected_path)
{
    size_t length = 0;
    size_t expected_length = 0;
    char *content = load_file(path, &length);
    char *expected = load_file(expected_path, &expected_length);
    ck_assert_uint_eq(length, expected_length);
    ck_assert_msg(memcmp(content, expected, length) == 0, "%s is not %s", path, expected_path);
    free(content);
    free(expected);
}

void assert_same_report(json_t *report, json_t *expected)
{
    static const char *const circumstances[] = {"seconds", "segments", "devices",
                                                "ranks",   "rank",     "folder"};
    ck_assert(json_is_object(report) && json_is_object(expected));
    for (int i = 0; i < COUNT_OF(circumstances); i++) {
        json_object_del(report, circumstances[i]);
        json_object_del(expected, circumstances[i]);
    }
    if (!json_equal(report, expected))
        ck_abort_msg("%.1800s\nis not\n%.1800s", json_dumps(report, 0), json_dumps(expected, 0));
}

json_t *load_results(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" PCELL_BATCH_RESULTS, folder);
    json_t *lines = json_array();
    FILE *file = fopen(path, "r");
    if (!file)
        return lines;
    for (json_t *line = NULL; (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));)
        json_array_append_new(lines, line);
    fclose(file);
    return lines;
}

static void assert_same_answers(const json_t *line, const char *folder, const char *expected_folder)
{
    static const char *const keys[] = {"indices_file", "distances_file", "matches_file"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const char *name = json_string_value(json_object_get(line, keys[i]));
        if (!name)
            continue;
        char path[PATH_MAX];
        char expected_path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", folder, name);
        snprintf(expected_path, sizeof expected_path, "%s/%s", expected_folder, name);
        assert_same_file(path, expected_path);
    }
}

void assert_same_batch(const char *folder, const char *expected_folder)
{
    json_t *lines = load_results(folder);
    json_t *expected = load_results(expected_folder);
    ck_assert_uint_ge(json_array_size(expected), JOBS);
    ck_assert_uint_eq(json_array_size(lines), json_array_size(expected));
    for (size_t job = 0; job < json_array_size(lines); job++) {
        assert_same_report(json_array_get(lines, job), json_array_get(expected, job));
        assert_same_answers(json_array_get(lines, job), folder, expected_folder);
    }
    json_decref(lines);
    json_decref(expected);
}
