/* What becomes of the results of earlier runs. */
#ifndef BATCH_EARLIER_RESULTS_H
#define BATCH_EARLIER_RESULTS_H

#include "batch/results.h"

/* Rewrites the file with the lines that still hold, under their jobs' present numbers. Failures and
 * a torn last line are dropped. All else is added to superseded.jsonl. */
pcell_status keep_earlier_results(struct results *results);

#endif
