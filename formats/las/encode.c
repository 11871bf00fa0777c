#include "formats/las/encode.h"

#include "formats/las/fields.h"
#include "formats/las/survey.h"
#include "formats/writing/motion.h"
#include "support/memory.h"

struct encoder {
    const struct las_plan *plan;
    struct las_fields fields;
    struct motion motion;
    file_visitor *visit;
    void *context;

    char *points;
    size_t stride;
    size_t capacity;
    size_t done;
    uint64_t by_return_number[LAS_RETURNS + 1];
};

static long count_steps(struct packing axis, double coordinate)
{
    return lrint((coordinate - axis.shift) / axis.scale);
}

double las_round_coordinate(struct packing axis, double coordinate)
{
    return (double)count_steps(axis, coordinate) * axis.scale + axis.shift;
}

static void encode_positions(const struct encoder *encoder, const struct export_batch *batch)
{
    for (size_t axis = 0; axis < 3; axis++) {
        const struct packing packing = encoder->plan->axes[axis];
        char *to = encoder->points + packing.position;
        for (size_t row = 0; row < batch->count; row++, to += encoder->stride)
            las_put_integer(to, (uint64_t)count_steps(packing, batch->positions[row][axis]),
                            sizeof(int32_t));
    }
}

static void encode_bits(char *to, size_t stride, struct packing packing, const char *from,
                        struct value_layout layout, size_t count)
{
    for (size_t row = 0; row < count; row++, to += stride, from += layout.stride) {
        char bits = *from;
        if (layout.type != PCELL_UINT8)
            value_store(&bits, PCELL_UINT8, false,
                        value_load(from, layout.type, layout.big_endian));
        *to = (char)((uint8_t)*to | (uint8_t)bits << packing.first_bit);
    }
}

static void encode_numbers(char *to, size_t stride, struct packing packing, const char *from,
                           struct value_layout layout, size_t count)
{
    for (size_t row = 0; row < count; row++, to += stride, from += layout.stride) {
        const double value = value_load(from, layout.type, layout.big_endian);
        value_store(to, packing.type, false,
                    packing.scale != 0 ? (value - packing.shift) / packing.scale : value);
    }
}

static void encode_slot(const struct encoder *encoder, const struct las_slot *slot,
                        const struct export_batch *batch)
{
    const char *from = batch->records + slot->offset;
    struct value_layout layout = {slot->type, batch->stride, HOST_IS_BIG_ENDIAN};
    if (slot->column->role == ROLE_NORMAL && !encoder->motion.is_still) {
        from = (const char *)&batch->normals[0][slot->column->axis];
        layout = (struct value_layout){PCELL_FLOAT64, sizeof batch->normals[0], HOST_IS_BIG_ENDIAN};
    }
    const struct packing packing = slot->packing;
    char *to = encoder->points + packing.position;
    if (packing.bit_count > 0)
        encode_bits(to, encoder->stride, packing, from, layout, batch->count);
    else if (packing.scale != 0 || packing.type != layout.type)
        encode_numbers(to, encoder->stride, packing, from, layout, batch->count);
    else
        values_copy(to, (struct value_layout){packing.type, encoder->stride, false}, from, layout,
                    batch->count);
}

/* A waveform runs along a vector of distance per time, which moves as a difference of positions. */
static void turn_waveforms(const struct encoder *encoder, size_t count)
{
    const struct las_field *first = las_find_field(&encoder->fields, "x_t");
    if (!first || encoder->motion.is_still)
        return;
    for (size_t row = 0; row < count; row++) {
        char *vector = encoder->points + row * encoder->stride + first->packing.position;
        double old[3];
        for (size_t axis = 0; axis < 3; axis++)
            old[axis] = value_load(vector + axis * sizeof(float), PCELL_FLOAT32, false);
        for (size_t axis = 0; axis < 3; axis++) {
            const double *line = encoder->motion.transform.m[axis];
            value_store(vector + axis * sizeof(float), PCELL_FLOAT32, false,
                        line[0] * old[0] + line[1] * old[1] + line[2] * old[2]);
        }
    }
}

/* Closes up the points whose position is finite, and counts them. */
static size_t keep_finite(struct encoder *encoder, const struct export_batch *batch)
{
    const unsigned bits = las_find_field(&encoder->fields, "return_number")->packing.bit_count;
    size_t kept = 0;
    for (size_t row = 0; row < batch->count; row++) {
        if (!las_is_finite(batch->positions[row]))
            continue;
        char *point = encoder->points + kept * encoder->stride;
        if (kept < row)
            memcpy(point, encoder->points + row * encoder->stride, encoder->stride);
        const unsigned returns =
            (uint8_t)point[LAS_AT_RETURN_NUMBER] | encoder->plan->single_return;
        point[LAS_AT_RETURN_NUMBER] = (char)returns;
        encoder->by_return_number[returns & ((1U << bits) - 1)]++;
        kept++;
    }
    return kept;
}

static pcell_status clear_points(struct encoder *encoder, size_t count)
{
    if (count > encoder->capacity) {
        char *points = memory_resize(encoder->points, count, encoder->stride);
        if (!points)
            return PCELL_ERROR_MEMORY;
        encoder->points = points;
        encoder->capacity = count;
    }
    memset(encoder->points, 0, count * encoder->stride);
    return PCELL_OK;
}

static pcell_status encode_batch(void *context, const struct export_batch *batch)
{
    struct encoder *encoder = context;
    TRY(clear_points(encoder, batch->count));
    encode_positions(encoder, batch);
    for (size_t i = 0; i < encoder->plan->slot_count; i++)
        encode_slot(encoder, &encoder->plan->slots[i], batch);
    turn_waveforms(encoder, batch->count);

    const struct file_batch points = {encoder->points, encoder->stride, false, encoder->done,
                                      keep_finite(encoder, batch)};
    encoder->done += points.count;
    return encoder->visit(encoder->context, &points);
}

pcell_status las_encode(const struct las_plan *plan, const struct export_job *job,
                        file_visitor *visit, void *context, uint64_t returns[LAS_RETURNS])
{
    struct encoder encoder = {.plan = plan,
                              .fields = las_fields_of(plan->file.point_format),
                              .motion = motion_of(job->options.transform),
                              .visit = visit,
                              .context = context,
                              .stride = plan->file.row_bytes};
    const pcell_status status = export_visit(job, encode_batch, &encoder);
    memory_free(encoder.points);
    memcpy(returns, &encoder.by_return_number[1], LAS_RETURNS * sizeof *returns);
    return status;
}
