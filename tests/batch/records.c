#include "tests/batch/records.h"

#include "tests/common/clouds.h"

#include <limits.h>
#include <stdlib.h>

enum { DIMENSIONS = 32 };

const char *save_descriptors(const char *name, size_t rows, uint64_t seed)
{
    uint8_t *bytes = test_memory(rows, DIMENSIONS);
    const size_t turn = random_below(&seed, rows);
    uint64_t common = 1;
    for (size_t row = 0; row < rows; row++) {
        uint8_t *values = bytes + (row + turn) % rows * DIMENSIONS;
        for (size_t i = 0; i < DIMENSIONS; i++)
            values[i] = (uint8_t)(random_below(&common, 128) + random_below(&seed, 100));
    }
    const char *path = scratch_path(name);
    assert_ok(pcell_array_write(path, pcell_vectors_of(bytes, rows, DIMENSIONS, PCELL_UINT8)));
    return path;
}

pcell_status try_batch(const char *jobs, const pcell_batch_options *options,
                       pcell_batch_report *report)
{
    const char *list = jobs ? save_text("jobs.txt", jobs) : scratch_path("jobs.txt");
    return pcell_batch_run(capped_lease(PCELL_DEVICE_CPU, 0), list, scratch_path("out"), options,
                           report);
}

pcell_batch_report run_batch(const char *jobs)
{
    pcell_batch_report report;
    pcell_batch_report_init(&report);
    assert_ok(try_batch(jobs, NULL, &report));
    return report;
}

json_t *load_records(const char *name)
{
    static json_t *all_loaded;
    all_loaded = all_loaded ? all_loaded : json_array();
    json_t *records = json_array();
    json_array_append_new(all_loaded, records);

    char *text = load_file(scratch_path(name), NULL);
    for (const char *line = text; *line; line = strchr(line, '\n') + 1) {
        const size_t length = strcspn(line, "\n");
        json_t *record = json_loadb(line, length, JSON_REJECT_DUPLICATES, NULL);
        ck_assert_msg(record && line[length], "%s has a broken line: %.300s", name, line);
        json_array_append_new(records, record);
    }
    free(text);
    return records;
}

const char *text_in(const json_t *records, size_t record, const char *key)
{
    const char *text = json_string_value(json_object_get(json_array_get(records, record), key));
    ck_assert_msg(text, "record %zu has no text as %s", record, key);
    return text;
}

double number_in(const json_t *records, size_t record, const char *key)
{
    const json_t *number = json_object_get(json_array_get(records, record), key);
    ck_assert_msg(json_is_number(number), "record %zu has no number as %s", record, key);
    return json_number_value(number);
}

const char *answer_in(const json_t *records, size_t record, const char *key)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "out/%s", text_in(records, record, key));
    return scratch_path(name);
}

void assert_same_result(const json_t *record, json_t *expected)
{
    ck_assert_uint_gt(json_object_size(expected), 0);
    for (void *at = json_object_iter(expected); at; at = json_object_iter_next(expected, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *found = json_object_get(record, key);
        const bool may_differ = strcmp(key, "seconds") == 0 || strcmp(key, "segments") == 0 ||
                                strcmp(key, "devices") == 0;
        ck_assert_msg(may_differ ? found != NULL : json_equal(found, json_object_iter_value(at)),
                      "the record differs in %s", key);
    }
}

void assert_same_bytes(const char *path, const char *expected_path)
{
    size_t length = 0;
    size_t expected_length = 0;
    char *bytes = load_file(path, &length);
    char *expected = load_file(expected_path, &expected_length);
    ck_assert_msg(length == expected_length && memcmp(bytes, expected, length) == 0,
                  "%s differs from %s", path, expected_path);
    free(bytes);
    free(expected);
}
