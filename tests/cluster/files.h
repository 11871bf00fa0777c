/* Inputs for the commands, in the test's scratch folder, and comparing what comes of them. */
#ifndef TESTS_CLUSTER_FILES_H
#define TESTS_CLUSTER_FILES_H

#include "tests/cli/program.h"

enum { ROUNDS_OF_JOBS = 4, JOBS = 3 * ROUNDS_OF_JOBS };

/* Writes source.ply and target.ply; base.npy and queries.npy, which are full of ties and have a row
 * that is not finite; and jobs.txt, a list of JOBS that use them. */
void save_inputs(void);

void assert_same_file(const char *path, const char *expected_path);

/* Apart from who did the work, and in what time, which it removes from both. */
void assert_same_report(json_t *report, json_t *expected);

/* The lines of a batch's results so far, for the caller to release. */
json_t *load_results(const char *folder);

/* The results line by line, and the files that they name. */
void assert_same_batch(const char *folder, const char *expected_folder);

#endif
