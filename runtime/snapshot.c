#include "runtime/snapshot.h"

#include "runtime/buffer.h"
#include "support/error.h"

#include <pointcell/checker.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* ---- Copying ---- */

static pcell_status copy_outputs(const struct round *round, struct snapshot *snapshot)
{
    for (size_t i = 0; i < round->buffer_count; i++) {
        const pcell_buffer *buffer = round->bindings[i].buffer;
        if (!role_is_output(round->codelet->roles[i]) || buffer->bytes == 0)
            continue;
        snapshot->outputs[i] = memory_aligned(buffer->bytes, 1);
        if (!snapshot->outputs[i])
            return PCELL_ERROR_MEMORY;
        memcpy(snapshot->outputs[i], buffer->data, buffer->bytes);
    }
    return PCELL_OK;
}

static pcell_status copy_answers(const struct round *round, const pcell_mail *mail,
                                 struct snapshot *snapshot)
{
    const size_t segments = pcell_segment_count(round->range);
    snapshot->answers = memory_zeroed(segments, sizeof *snapshot->answers);
    if (!snapshot->answers)
        return PCELL_ERROR_MEMORY;
    for (size_t i = 0; i < segments; i++)
        snapshot->answers[i] = mail[i].answer;
    return PCELL_OK;
}

pcell_status snapshot_take(const struct round *round, const pcell_mail *mail,
                           struct snapshot *snapshot)
{
    *snapshot = (struct snapshot){0};
    pcell_status status = copy_outputs(round, snapshot);
    if (status == PCELL_OK && mail)
        status = copy_answers(round, mail, snapshot);
    if (status != PCELL_OK)
        snapshot_free(snapshot);
    return status;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; i < PCELL_MAX_BUFFERS; i++)
        memory_free(snapshot->outputs[i]);
    memory_free(snapshot->answers);
    *snapshot = (struct snapshot){0};
}

void snapshot_restore(const struct snapshot *snapshot, const struct round *round)
{
    for (size_t i = 0; i < round->buffer_count; i++) {
        pcell_buffer *buffer = round->bindings[i].buffer;
        if (snapshot->outputs[i])
            memcpy(pcell_buffer_write(buffer), snapshot->outputs[i], buffer->bytes);
    }
}

/* ---- Comparing ---- */

/* Writes where a byte of a buffer is, in the terms of its role. */
static void name_place(const struct round *round, size_t index, size_t offset, char *text,
                       size_t room)
{
    const pcell_role role = round->codelet->roles[index];
    const size_t used = round_offset(round, index, pcell_segment_count(round->range));
    const size_t part_bytes = round->bindings[index].bytes;
    if (offset >= used)
        snprintf(text, room, "byte %zu", offset);
    else
        snprintf(text, room, "byte %zu of %s %zu", offset % part_bytes,
                 role_is_partial(role) ? "segment" : "item", offset / part_bytes);
}

static uint32_t word_at(const unsigned char *content, size_t bytes, size_t offset)
{
    uint32_t word = 0;
    const size_t start = offset - offset % sizeof word;
    memcpy(&word, content + start, MIN(sizeof word, bytes - start));
    return word;
}

static bool output_differs(const struct snapshot *snapshot, const struct round *round, size_t index,
                           struct difference *difference)
{
    const pcell_buffer *buffer = round->bindings[index].buffer;
    const unsigned char *expected = snapshot->outputs[index];
    if (!expected || memcmp(buffer->data, expected, buffer->bytes) == 0)
        return false;

    const unsigned char *found = buffer->data;
    size_t offset = 0;
    while (found[offset] == expected[offset])
        offset++;
    *difference = (struct difference){(int)index, offset};

    char place[64];
    name_place(round, index, offset, place, sizeof place);
    error_describe("buffer %zu, %s: the word is 0x%08" PRIx32 ", not 0x%08" PRIx32, index, place,
                   word_at(found, buffer->bytes, offset), word_at(expected, buffer->bytes, offset));
    return true;
}

static bool answer_differs(const struct snapshot *snapshot, const pcell_mail *mail, size_t segment,
                           struct difference *difference)
{
    if (mail[segment].answer == snapshot->answers[segment])
        return false;
    *difference = (struct difference){PCELL_ANSWERS, segment * sizeof(uint64_t)};
    error_describe("segment %zu: the answer is %" PRIu64 ", not %" PRIu64, segment,
                   mail[segment].answer, snapshot->answers[segment]);
    return true;
}

bool snapshot_differs(const struct snapshot *snapshot, const struct round *round,
                      const pcell_mail *mail, struct difference *difference)
{
    for (size_t i = 0; i < round->buffer_count; i++)
        if (output_differs(snapshot, round, i, difference))
            return true;
    for (size_t segment = 0; segment < pcell_segment_count(round->range); segment++)
        if (answer_differs(snapshot, mail, segment, difference))
            return true;
    return false;
}
