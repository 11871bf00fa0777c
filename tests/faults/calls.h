/* A small use of each part of the API, from its inputs to a hash of its answers. They assert
 * nothing, allocate nothing themselves, and free what the library gives them even after a failure.
 */
#ifndef TESTS_FAULTS_CALLS_H
#define TESTS_FAULTS_CALLS_H

#include "runtime/hash.h"
#include "support/error.h"
#include "tests/common/clouds.h"

enum { MOST_CALL_POINTS = 1500, CALL_DIMENSIONS = 12 };

struct call {
    pcell_lease *lease;
    pcell_points source; /* Doubles, with colours. */
    pcell_points target;
    const char *folder; /* For its files. */
    int variant;
    uint64_t hash;
};

struct call_kind {
    const char *name;
    pcell_status (*make)(struct call *call);
    int variant;
};

enum { COMPUTING_CALL_COUNT = 25, FILE_CALL_COUNT = 14 };
enum { CALL_COUNT = COMPUTING_CALL_COUNT + FILE_CALL_COUNT };
extern const struct call_kind computing_calls[COMPUTING_CALL_COUNT];
extern const struct call_kind file_calls[FILE_CALL_COUNT];

/* These are apart, since they need libpointcell-cv. */
enum { CV_CALL_COUNT = 5 };
extern const struct call_kind cv_calls[CV_CALL_COUNT];

/* From 0 to CALL_COUNT - 1, with the computing ones first. */
const struct call_kind *call_kind(int number);
const struct call_kind *call_named(const char *name);

/* Two clouds of this many points, and a scratch folder of this name. */
struct call call_on(pcell_lease *lease, size_t points, const char *folder_name);

pcell_status make_call(const struct call_kind *kind, struct call call, uint64_t *hash);

static inline void note_answer(struct call *call, const void *data, size_t bytes)
{
    call->hash = hash_bytes(call->hash, data, bytes);
}

#endif
