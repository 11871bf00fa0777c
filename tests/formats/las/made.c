#include "tests/formats/las/made.h"

#include <stdlib.h>

enum { AT_SOFTWARE = 58, TEXT_BYTES = 32 };

static const size_t row_bytes[MADE_FORMATS] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};

static bool has_time(unsigned format)
{
    return format != 0 && format != 2;
}

static bool has_infrared(unsigned format)
{
    return format == 8 || format == 10;
}

static bool has_color(unsigned format)
{
    return format == 2 || format == 3 || format == 5 || format == 7 || has_infrared(format);
}

static bool has_waveform(unsigned format)
{
    return format == 4 || format == 5 || format >= 9;
}

struct recipe plain_recipe(unsigned format)
{
    static const unsigned versions[MADE_FORMATS] = {0, 1, 2, 2, 3, 3, 4, 4, 4, 4, 4};
    return (struct recipe){.minor_version = versions[format], .format = format};
}

static void put_padded(struct sample *sample, const char *text, size_t bytes)
{
    put_text(sample, "%s", text);
    for (size_t i = strlen(text); i < bytes; i++)
        put_integer(sample, 0, 1);
}

static void put_core(struct sample *sample, unsigned format, uint64_t i)
{
    put_integer(sample, 100 * i, 4);
    put_integer(sample, 0 - 200 * i, 4);
    put_integer(sample, 7 + i, 4);
    put_integer(sample, 1000 + i, 2);
    if (format < 6) {
        put_integer(sample, (i + 1) | 3 << 3 | 1 << 7, 1);
        put_integer(sample, 18 | 1 << 5 | 1 << 7, 1);
        put_integer(sample, (uint64_t)-12, 1);
        put_integer(sample, 77, 1);
    } else {
        put_integer(sample, (i + 1) | 3 << 4, 1);
        put_integer(sample, 1 | 1 << 2 | 1 << 3 | 2 << 4 | 1 << 7, 1);
        put_integer(sample, 200, 1);
        put_integer(sample, 77, 1);
        put_integer(sample, (uint64_t)-2000, 2);
    }
    put_integer(sample, 40000, 2);
}

static void put_point(struct sample *sample, const struct recipe *recipe, size_t i)
{
    put_core(sample, recipe->format, i);
    if (has_time(recipe->format))
        put_double(sample, 3e8 + 0.1 * (double)i);
    for (size_t channel = 1; channel <= 3 && has_color(recipe->format); channel++)
        put_integer(sample, 10 * channel + i, 2);
    if (has_infrared(recipe->format))
        put_integer(sample, 50000, 2);
    if (has_waveform(recipe->format)) {
        put_integer(sample, 1, 1);
        put_integer(sample, 60 + i, 8);
        put_integer(sample, 1, 4);
        for (int value = 1; value <= 4; value++)
            put_float(sample, (float)value / 2);
    }
    for (size_t byte = 1; byte <= recipe->extra_bytes; byte++)
        put_integer(sample, i + byte, 1);
}

struct expected_field {
    const char *name;
    double value;
    bool is_there;
};

void assert_made_fields(const pcell_cloud *cloud, unsigned format)
{
    const bool is_legacy = format < 6;
    const struct expected_field fields[] = {
        {"intensity", 1002, true},
        {"return_number", 3, true},
        {"number_of_returns", 3, true},
        {"scan_direction_flag", 0, true},
        {"edge_of_flight_line", 1, true},
        {"classification", is_legacy ? 18 : 200, true},
        {"synthetic", 1, true},
        {"key_point", 0, true},
        {"withheld", 1, true},
        {"user_data", 77, true},
        {"point_source_id", 40000, true},
        {"scan_angle_rank", -12, is_legacy},
        {"scan_angle", -2000, !is_legacy},
        {"overlap", 1, !is_legacy},
        {"scanner_channel", 2, !is_legacy},
        {"gps_time", 3e8 + 0.1 * 2, has_time(format)},
        {"red", 12, has_color(format)},
        {"green", 22, has_color(format)},
        {"blue", 32, has_color(format)},
        {"nir", 50000, has_infrared(format)},
        {"wavepacket_index", 1, has_waveform(format)},
        {"wavepacket_offset", 62, has_waveform(format)},
        {"wavepacket_size", 1, has_waveform(format)},
        {"return_point_wave_location", 0.5, has_waveform(format)},
        {"x_t", 1, has_waveform(format)},
        {"y_t", 1.5, has_waveform(format)},
        {"z_t", 2, has_waveform(format)},
    };
    size_t count = 3;
    for (const struct expected_field *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (!field->is_there)
            continue;
        const double value = field_value(cloud, MADE_POINTS - 1, field->name);
        ck_assert_msg(value == field->value, "%s is %g", field->name, value);
        count++;
    }
    ck_assert_uint_eq(pcell_cloud_field_count(cloud), count);
}

static void put_grid_and_bounds(struct sample *sample, double scale)
{
    static const double offsets[] = {500000, 4000000, 0};
    static const double bounds[] = {200, 0, 0, -400, 9, 7};
    for (size_t axis = 0; axis < 3; axis++)
        put_double(sample, scale);
    for (size_t axis = 0; axis < 3; axis++)
        put_double(sample, offsets[axis]);
    for (size_t i = 0; i < 6; i++)
        put_double(sample, bounds[i] * scale + offsets[i / 2]);
}

static void put_counts(struct sample *sample, size_t points, size_t returns, size_t bytes)
{
    put_integer(sample, points, bytes);
    for (size_t i = 0; i < returns; i++)
        put_integer(sample, i < points, bytes);
}

/* It leaves 0 for what depends on the records. */
static void put_header(struct sample *sample, const struct recipe *recipe)
{
    put_text(sample, "LASF");
    put_integer(sample, 17, 2);
    put_integer(sample, recipe->encoding, 2);
    put_padded(sample, "a project's id", 16);
    put_integer(sample, 1 | recipe->minor_version << 8, 2);
    put_padded(sample, "a scanner", TEXT_BYTES);
    put_padded(sample, "a test", TEXT_BYTES);
    put_integer(sample, 200 | 2020 << 16, 4);
    put_padded(sample, "", 2 + 4 + 4);
    put_integer(sample, recipe->format, 1);
    put_integer(sample, row_bytes[recipe->format] + recipe->extra_bytes, 2);
    put_counts(sample, recipe->format < 6 ? MADE_POINTS : 0, 5, 4);
    put_grid_and_bounds(sample, recipe->scale != 0 ? recipe->scale : 0.01);
    if (recipe->minor_version >= 3)
        put_integer(sample, 0, 8);
    if (recipe->minor_version == 4) {
        put_padded(sample, "", 8 + 4);
        put_counts(sample, MADE_POINTS, 15, 8);
    }
    set_integer(sample, 94, sample->length, 2);
}

static void put_record(struct sample *sample, const struct made_record *record, size_t length_bytes)
{
    put_integer(sample, 0, 2);
    put_padded(sample, record->user, 16);
    put_integer(sample, record->id, 2);
    put_integer(sample, record->length, length_bytes);
    put_padded(sample, "a description", TEXT_BYTES);
    put_bytes(sample, record->data, record->length);
}

void put_las(struct sample *sample, const struct recipe *recipe)
{
    put_header(sample, recipe);
    for (size_t i = 0; recipe->records[i].user; i++) {
        put_record(sample, &recipe->records[i], 2);
        set_integer(sample, 100, i + 1, 4);
    }
    if (recipe->minor_version == 0)
        put_integer(sample, 0xCCDD, 2);
    set_integer(sample, 96, sample->length, 4);
    for (size_t i = 0; i < MADE_POINTS; i++)
        put_point(sample, recipe, i);

    const size_t points_end = sample->length;
    for (size_t i = 0; recipe->extended[i].user; i++) {
        if (recipe->encoding & 2)
            set_integer(sample, 227, sample->length, 8);
        if (recipe->minor_version == 4) {
            set_integer(sample, 235, points_end, 8);
            set_integer(sample, 243, i + 1, 4);
        }
        put_record(sample, &recipe->extended[i], 8);
    }
}

const char *save_las(const struct recipe *recipe)
{
    struct sample sample = {0};
    put_las(&sample, recipe);
    return save_sample("made.las", &sample);
}

void put_descriptor(struct sample *sample, const char *name, unsigned type, unsigned options,
                    double scale, double offset)
{
    put_integer(sample, type << 16 | options << 24, 4);
    put_padded(sample, name, TEXT_BYTES + 4 + 3 * 24);
    for (size_t i = 0; i < 6; i++)
        put_double(sample, i < 3 ? scale : offset);
    put_padded(sample, "", TEXT_BYTES);
}

void set_integer(struct sample *sample, size_t at, uint64_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        sample->bytes[at + i] = (char)(value >> 8 * i);
}

uint64_t integer_at(const struct sample *sample, size_t at, size_t bytes)
{
    uint64_t value = 0;
    while (bytes-- > 0)
        value = value << 8 | (uint8_t)sample->bytes[at + bytes];
    return value;
}

double double_at(const struct sample *sample, size_t at)
{
    const uint64_t bits = integer_at(sample, at, 8);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void load_sample(const char *path, struct sample *sample)
{
    size_t length = 0;
    char *bytes = load_file(path, &length);
    *sample = (struct sample){0};
    put_bytes(sample, bytes, length);
    free(bytes);
}

const char *convert(const char *from, const char *name, const pcell_transform *transform,
                    pcell_write_report *report)
{
    pcell_write_options options;
    pcell_write_options_init(&options);
    options.transform = transform;
    if (report)
        pcell_write_report_init(report);
    pcell_cloud *cloud = read_cloud(from);
    const char *path = scratch_path(name);
    assert_ok(pcell_cloud_write(path, cloud, &options, report));
    pcell_cloud_free(cloud);
    return path;
}

void assert_same_las(const char *written, const char *made)
{
    struct sample found;
    struct sample expected;
    load_sample(written, &found);
    load_sample(made, &expected);
    memcpy(found.bytes + AT_SOFTWARE, expected.bytes + AT_SOFTWARE, TEXT_BYTES);
    ck_assert_uint_eq(found.length, expected.length);
    for (size_t i = 0; i < found.length; i++)
        ck_assert_msg(found.bytes[i] == expected.bytes[i], "byte %zu differs", i);
}
