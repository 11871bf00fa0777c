/* Running a batch in the scratch folder, from "jobs.txt" into "out", and reading its records. */
#ifndef TESTS_BATCH_RECORDS_H
#define TESTS_BATCH_RECORDS_H

#include "tests/cli/program.h"

#include <pointcell/batch.h>

#define RESULTS "out/" PCELL_BATCH_RESULTS

/* Rows of 32 bytes. Each is a noisy copy of a row that all such sets have, so they match. */
const char *save_descriptors(const char *name, size_t rows, uint64_t seed);

/* Saves the list, unless `jobs` is NULL, and runs it through the library on the CPU. */
pcell_batch_report run_batch(const char *jobs);

/* The same, for a call that may fail. `options` and `report` may be NULL. */
pcell_status try_batch(const char *jobs, const pcell_batch_options *options,
                       pcell_batch_report *report);

/* An array of the lines of a file in the scratch folder. It lasts until the test ends. */
json_t *load_records(const char *name);

/* A record's member, which must be there. */
const char *text_in(const json_t *records, size_t record, const char *key);
double number_in(const json_t *records, size_t record, const char *key);

/* The path of the file that a record's member names. */
const char *answer_in(const json_t *records, size_t record, const char *key);

/* Every member of `expected` must be in `record`, but for the times and who did the work. */
void assert_same_result(const json_t *record, json_t *expected);

void assert_same_bytes(const char *path, const char *expected_path);

#endif
