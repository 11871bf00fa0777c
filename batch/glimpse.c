#include "batch/glimpse.h"

#include "commands/output_paths.h"
#include "runtime/hash.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>

enum { PIECE_BYTES = 4096 };

static uint64_t hash_pieces(int descriptor)
{
    const int64_t length = lseek(descriptor, 0, SEEK_END);
    const int64_t last_start = MAX(length - PIECE_BYTES, 0);
    const int64_t starts[] = {0, last_start / 2, last_start};
    uint64_t hash = hash_bytes(HASH_START, &length, sizeof length);
    for (size_t i = 0; i < sizeof starts / sizeof starts[0]; i++) {
        char piece[PIECE_BYTES];
        const ssize_t bytes = pread(descriptor, piece, sizeof piece, starts[i]);
        hash = hash_bytes(hash, piece, (size_t)MAX(bytes, 0));
    }
    return hash;
}

uint64_t glimpse_file(const char *path)
{
    if (is_stream(path))
        return HASH_START;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const uint64_t hash = hash_pieces(descriptor);
    close(descriptor);
    return hash;
}

uint64_t glimpse_outputs(const struct job *job)
{
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < job->outputs.count; i++) {
        const uint64_t glimpse = glimpse_file(job->outputs.items[i]);
        hash = hash_bytes(hash, &glimpse, sizeof glimpse);
    }
    return hash;
}
