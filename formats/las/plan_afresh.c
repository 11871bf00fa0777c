/* From another format to LAS. A field goes into the standard one of its name if every value fits
 * there, and into extra bytes otherwise. */
#include "formats/colors.h"
#include "formats/las/extra_bytes.h"
#include "formats/las/fields.h"
#include "formats/las/grid.h"
#include "formats/las/plan.h"
#include "formats/las/survey.h"
#include "formats/writing/names.h"
#include "support/memory.h"

#include <stdio.h>

enum { ALPHA = 3 };

struct draft {
    struct las_plan *plan;
    struct las_survey survey;
    const struct columns *columns;
    struct color_channels colors; /* None, if the cloud has only an intensity. */
    struct las_fields fields;     /* Of the chosen format. */
    size_t extra_count;
    size_t surplus_count; /* Of values beyond the most that can be described. */
};

/* PDAL writes GpsTime for gps_time. */
static const struct column *find_without_underscores(const struct columns *columns,
                                                     const char *name)
{
    char joined[LAS_TEXT_BYTES] = "";
    for (char *end = joined; *name; name++) {
        if (*name != '_')
            *end++ = *name;
    }
    return columns_find_named(columns, joined);
}

/* The column that has a field's name, unless it is needed as a colour. */
static const struct column *namesake(const struct draft *draft, const char *name)
{
    const struct column *column = columns_find_named(draft->columns, name);
    if (!column)
        column = find_without_underscores(draft->columns, name);
    const bool is_channel = span_is_among(span_of(name), "red green blue");
    return column && column->role == ROLE_NONE && !is_channel ? column : NULL;
}

static pcell_status survey_cloud(struct draft *draft)
{
    for (unsigned format = 0; format < LAS_POINT_FORMATS; format++) {
        const struct las_fields fields = las_fields_of(format);
        for (size_t i = 0; i < fields.count; i++) {
            const struct column *column = namesake(draft, fields.items[i].name);
            if (column)
                las_tally_of(&draft->survey, column)->is_wanted = true;
        }
    }
    for (size_t i = 0; i < draft->colors.count; i++)
        las_tally_of(&draft->survey, draft->colors.columns[i])->is_wanted = true;
    return las_survey_run(&draft->survey);
}

/* NULL if the field stays empty. */
static const struct column *column_for(const struct draft *draft, const struct las_field *field)
{
    const struct column *column = namesake(draft, field->name);
    return column && las_survey_fits(&draft->survey, column, field->packing) ? column : NULL;
}

static size_t count_filled_fields(const struct draft *draft, unsigned format)
{
    const struct las_fields fields = las_fields_of(format);
    size_t filled = 0;
    for (size_t i = 0; i < fields.count; i++)
        filled += column_for(draft, &fields.items[i]) != NULL;
    return filled;
}

/* It is the first of those that take the most, and any colour. */
static unsigned choose_format(const struct draft *draft)
{
    const bool has_color = draft->colors.count > 0;
    unsigned best = has_color ? 2 : 0;
    for (unsigned format = best + 1; format < LAS_POINT_FORMATS; format++) {
        if ((!has_color || las_layout_of(format).color) &&
            count_filled_fields(draft, format) > count_filled_fields(draft, best))
            best = format;
    }
    return best;
}

/* Colours of 16 bits keep their numbers, even if those are all bytes, so that LAS gets its own
 * back. */
static double white_of_triple(const struct draft *draft)
{
    const pcell_type type = draft->colors.columns[0]->stored_type;
    double highest = 0;
    for (size_t i = 0; i < 3; i++)
        highest = fmax(highest, las_tally_of(&draft->survey, draft->colors.columns[i])->highest);
    return type == PCELL_UINT16 ? UINT16_MAX : colors_white(type, highest);
}

static void add_packed_channel(struct las_plan *plan, const struct column *packed, size_t channel,
                               struct packing packing)
{
    plan->slots[plan->slot_count++] =
        (struct las_slot){packed, packed->offset + channel, PCELL_UINT8, packing};
}

static void add_colors(struct draft *draft)
{
    const bool is_packed = draft->colors.count == 1;
    const double white = is_packed ? UINT8_MAX : white_of_triple(draft);
    for (size_t channel = 0; channel < 3; channel++) {
        struct packing packing =
            las_find_field(&draft->fields, role_name(ROLE_COLOR, channel))->packing;
        packing.scale = white / UINT16_MAX;
        if (is_packed)
            add_packed_channel(draft->plan, draft->colors.columns[0], channel, packing);
        else
            las_plan_add_slot(draft->plan, draft->colors.columns[channel], 0, packing);
    }
}

/* Whether a separate channel has values that the standard colour cuts off at black or white. */
static bool is_clipped(const struct draft *draft, const struct column *channel)
{
    const struct las_tally *tally = las_tally_of(&draft->survey, channel);
    return tally->lowest < 0 || tally->highest > white_of_triple(draft);
}

/* Viewers show only the standard intensity, so one from 0 to 1 goes there too, stretched. */
static void add_stretched_intensity(struct draft *draft, const struct las_field *field)
{
    const struct column *column = namesake(draft, field->name);
    const struct las_tally *tally = column ? las_tally_of(&draft->survey, column) : NULL;
    if (!tally || tally->lowest < 0 || tally->highest > 1)
        return;
    struct packing packing = field->packing;
    packing.scale = 1.0 / UINT16_MAX;
    las_plan_add_slot(draft->plan, column, 0, packing);
}

/* Half of the pair says nothing about the other half, which then stays 0. */
static void assume_single_returns(struct draft *draft)
{
    const struct las_field *number = las_find_field(&draft->fields, "return_number");
    const struct las_field *total = las_find_field(&draft->fields, "number_of_returns");
    if (!namesake(draft, number->name) && !namesake(draft, total->name))
        draft->plan->single_return =
            (uint8_t)(1U << number->packing.first_bit | 1U << total->packing.first_bit);
}

static void add_standard_fields(struct draft *draft)
{
    for (size_t i = 0; i < draft->fields.count; i++) {
        const struct las_field *field = &draft->fields.items[i];
        const struct column *column = column_for(draft, field);
        if (column)
            las_plan_add_slot(draft->plan, column, 0, field->packing);
        else if (strcmp(field->name, "intensity") == 0)
            add_stretched_intensity(draft, field);
    }
    assume_single_returns(draft);
    if (draft->colors.count > 0)
        add_colors(draft);
}

/* laspy cannot open a file in which an extra field has such a name. */
static bool is_reserved(const struct draft *draft, const char *name)
{
    return las_find_field(&draft->fields, name) ||
           span_is_among(span_of(name), "x y z X Y Z bit_fields raw_classification "
                                        "classification_flags");
}

static bool is_taken(const struct draft *draft, const char *name)
{
    for (size_t i = 0; i < draft->extra_count; i++) {
        const char *descriptor = draft->plan->descriptors + i * LAS_DESCRIPTOR_BYTES;
        if (span_equals(las_extra_name(descriptor), span_of(name)))
            return true;
    }
    return false;
}

/* A long name is cut before its suffix. */
static void join(char name[LAS_TEXT_BYTES + 1], const char *stem, const char *suffix)
{
    const size_t length = strnlen(stem, LAS_TEXT_BYTES - strlen(suffix));
    memcpy(name, stem, length);
    memcpy(name + length, suffix, strlen(suffix) + 1);
}

static void describe_extra(struct draft *draft, const char *wish, const char *suffix,
                           pcell_type type)
{
    static const char prefix[] = "original_";
    char stem[sizeof prefix + NAME_BYTES] = "";
    if (!suffix[0] && is_reserved(draft, wish))
        memcpy(stem, prefix, sizeof prefix);
    name_copy(stem + strlen(stem), wish, NAMES_AS_WORDS);

    char name[LAS_TEXT_BYTES + 1];
    join(name, stem, suffix);
    for (unsigned number = 2; is_taken(draft, name) || is_reserved(draft, name); number++) {
        char numbered[LAS_TEXT_BYTES];
        snprintf(numbered, sizeof numbered, "%.16s_%u", suffix, number);
        join(name, stem, numbered);
    }
    las_describe_extra(draft->plan->descriptors + draft->extra_count * LAS_DESCRIPTOR_BYTES, name,
                       type);
    draft->extra_count++;
}

/* Makes a point longer by one value, if that can be described. */
static bool add_extra(struct draft *draft, const char *name, const char *suffix, pcell_type type,
                      struct packing *packing)
{
    if (draft->extra_count == LAS_MOST_DESCRIPTORS) {
        draft->surplus_count++;
        return false;
    }
    describe_extra(draft, name, suffix, type);
    *packing = (struct packing){.type = type, .position = draft->plan->file.row_bytes};
    draft->plan->file.row_bytes += pcell_type_bytes(type);
    return true;
}

/* A stretched copy does not count. */
static bool has_slot(const struct las_plan *plan, const struct column *column)
{
    for (size_t i = 0; i < plan->slot_count; i++) {
        if (plan->slots[i].column == column && plan->slots[i].packing.scale == 0)
            return true;
    }
    return false;
}

/* LAS 1.4 has given up its arrays, so each value is a field. */
static void add_extra_column(struct draft *draft, const struct column *column, const char *name)
{
    for (size_t element = 0; element < column->count; element++) {
        char suffix[LAS_TEXT_BYTES] = "";
        if (column->count > 1)
            snprintf(suffix, sizeof suffix, "_%zu", element);
        struct packing packing;
        if (add_extra(draft, name, suffix, column->stored_type, &packing))
            las_plan_add_slot(draft->plan, column, element, packing);
    }
}

/* Those of a packed colour's channels that the standard colour does not hold. */
static void add_extra_channels(struct draft *draft, const struct column *packed)
{
    static const char *const names[] = {"packed_red", "packed_green", "packed_blue", "alpha"};
    const size_t first = colors_include(&draft->colors, packed) ? ALPHA : 0;
    const size_t end = span_is(span_of(packed->name), "rgba") ? ALPHA + 1 : ALPHA;
    for (size_t channel = first; channel < end; channel++) {
        struct packing packing;
        if (add_extra(draft, names[channel], "", PCELL_UINT8, &packing))
            add_packed_channel(draft->plan, packed, channel, packing);
    }
}

static void add_extra_fields(struct draft *draft)
{
    /* PDAL's names. */
    static const char *const normal_names[] = {"NormalX", "NormalY", "NormalZ"};
    for (size_t axis = 0; axis < 3 && draft->survey.job->has_normals; axis++)
        add_extra_column(draft, columns_find(draft->columns, ROLE_NORMAL, axis),
                         normal_names[axis]);

    for (size_t i = 0; i < draft->columns->count; i++) {
        const struct column *column = &draft->columns->items[i];
        if (column->kind == COLUMN_TEXT)
            export_note_text_left_out(draft->survey.job, column);
        if (!column_is_attribute(column) || has_slot(draft->plan, column))
            continue;
        if (column->role == ROLE_PACKED_COLOR)
            add_extra_channels(draft, column);
        else if (!colors_include(&draft->colors, column) || is_clipped(draft, column))
            add_extra_column(draft, column, column->name);
    }
    if (draft->surplus_count > 0)
        export_note_left_out(draft->survey.job, "the last %zu values of each point",
                             draft->surplus_count);
}

/* The header says whether times count from the start of a week. Those of a flight may run on into
 * the next one, but any others can only be adjusted standard times. */
static bool has_standard_time(const struct draft *draft)
{
    enum { WEEK_SECONDS = 7 * 24 * 60 * 60 };
    const struct las_field *field = las_find_field(&draft->fields, "gps_time");
    const struct column *column = field ? column_for(draft, field) : NULL;
    const struct las_tally *tally = column ? las_tally_of(&draft->survey, column) : NULL;
    return tally && fmax(tally->highest, -tally->lowest) > 2 * WEEK_SECONDS;
}

/* Every program opens LAS 1.2, so that is written where it is enough. There is no date, so that the
 * same cloud always gives the same file. */
static void start_header(const struct draft *draft)
{
    struct las_file *file = &draft->plan->file;
    const struct las_layout layout = las_layout_of(file->point_format);
    const bool needs_1_4 = layout.is_extended || layout.waveform || draft->extra_count > 0 ||
                           draft->survey.job->finite_count > UINT32_MAX;
    file->minor_version = needs_1_4 ? 4 : 2;
    file->header_bytes = needs_1_4 ? LAS_1_4_HEADER_BYTES : LAS_1_2_HEADER_BYTES;
    file->encoding = (layout.is_extended ? LAS_HAS_WKT : 0) |
                     (has_standard_time(draft) ? LAS_HAS_STANDARD_TIME : 0);
    las_put_text(file->header, LAS_MAGIC, strlen(LAS_MAGIC));
    las_put_integer(file->header + LAS_AT_ENCODING, file->encoding, 2);
    las_put_integer(file->header + LAS_AT_MAJOR_VERSION, 1, 1);
    las_put_integer(file->header + LAS_AT_MINOR_VERSION, file->minor_version, 1);
    las_put_text(file->header + LAS_AT_SYSTEM, "OTHER", LAS_TEXT_BYTES);
    las_put_integer(file->header + LAS_AT_HEADER_BYTES, file->header_bytes, 2);
    if (draft->extra_count > 0)
        file->records[file->record_count++] =
            las_make_record(LAS_RECORD_EXTRA_BYTES, "Extra bytes", draft->plan->descriptors,
                            draft->extra_count * LAS_DESCRIPTOR_BYTES);
}

static pcell_status fill_plan(struct draft *draft)
{
    struct las_file *file = &draft->plan->file;
    TRY(survey_cloud(draft));
    file->point_format = choose_format(draft);
    file->row_bytes = las_layout_of(file->point_format).bytes;
    draft->fields = las_fields_of(file->point_format);
    add_standard_fields(draft);
    add_extra_fields(draft);
    start_header(draft);
    return las_grid_choose(draft->plan->axes, draft->survey.job, draft->survey.decimals);
}

pcell_status las_plan_afresh(struct las_plan *plan, const struct export_job *job)
{
    const pcell_cloud *cloud = job->cloud;
    struct draft draft = {.plan = plan, .survey.job = job, .columns = &cloud->columns};
    /* Separate channels may be finer than a packed colour beside them. */
    draft.colors = colors_find_separate(&cloud->columns);
    if (draft.colors.count == 0 && pcell_cloud_has_color(cloud))
        draft.colors = colors_find(&cloud->columns);
    if (cloud->width > 0)
        export_note_left_out(job, "the image's width");

    plan->descriptors = memory_zeroed(LAS_MOST_DESCRIPTORS, LAS_DESCRIPTOR_BYTES);
    draft.survey.tallies = memory_zeroed(cloud->columns.count, sizeof *draft.survey.tallies);
    const pcell_status status =
        plan->descriptors && draft.survey.tallies ? fill_plan(&draft) : PCELL_ERROR_MEMORY;
    memory_free(draft.survey.tallies);
    return status;
}
