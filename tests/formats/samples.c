#include "tests/formats/samples.h"

#include "formats/cloud.h"
#include "support/view.h"

#include <locale.h>
#include <math.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

void put_text(struct sample *sample, const char *format, ...)
{
    const size_t room = sizeof sample->bytes - sample->length;
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(sample->bytes + sample->length, room, format, arguments);
    va_end(arguments);
    ck_assert_uint_lt((size_t)length, room);
    sample->length += (size_t)length;
}

void put_bytes(struct sample *sample, const void *data, size_t length)
{
    ck_assert_uint_le(length, sizeof sample->bytes - sample->length);
    memcpy(sample->bytes + sample->length, data, length);
    sample->length += length;
}

void put_integer(struct sample *sample, uint64_t value, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++) {
        const uint8_t byte = (uint8_t)(value >> 8 * (sample->big_endian ? bytes - 1 - i : i));
        put_bytes(sample, &byte, 1);
    }
}

void put_float(struct sample *sample, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_integer(sample, bits, sizeof bits);
}

void put_double(struct sample *sample, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put_integer(sample, bits, sizeof bits);
}

void write_file(const char *path, const void *data, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(data, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

const char *save_sample(const char *name, const struct sample *sample)
{
    const char *path = scratch_path(name);
    write_file(path, sample->bytes, sample->length);
    return path;
}

const char *save_text(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    write_file(path, text, strlen(text));
    return path;
}

char *load_file(const char *path, size_t *length)
{
    struct stat status;
    ck_assert_msg(stat(path, &status) == 0, "%s is missing", path);
    const size_t bytes = (size_t)status.st_size;
    char *content = calloc(bytes + 1, 1);
    FILE *file = fopen(path, "rb");
    ck_assert(content && file);
    ck_assert_uint_eq(fread(content, 1, bytes, file), bytes);
    fclose(file);
    if (length)
        *length = bytes;
    return content;
}

pcell_cloud *read_cloud(const char *path)
{
    pcell_cloud *cloud = NULL;
    assert_ok(pcell_cloud_read(path, &cloud));
    return cloud;
}

pcell_cloud *through_ply(pcell_cloud *cloud)
{
    const char *path = scratch_path("written.ply");
    assert_ok(pcell_cloud_write(path, cloud, NULL, NULL));
    pcell_cloud_free(cloud);
    return read_cloud(path);
}

double field_value(const pcell_cloud *cloud, size_t row, const char *name)
{
    const struct column *field = NULL;
    for (size_t i = 0; i < cloud->columns.count; i++) {
        if (strcmp(cloud->columns.items[i].name, name) == 0)
            field = &cloud->columns.items[i];
    }
    ck_assert_msg(field && row < cloud->count, "there is no %s in row %zu", name, row);
    return value_load(cloud->records + row * cloud->record_bytes + field->offset,
                      field->stored_type, HOST_IS_BIG_ENDIAN);
}

void assert_row(pcell_points points, size_t row, double x, double y, double z)
{
    ck_assert_uint_lt(row, points.count);
    double found[3];
    view_read(points, row, found);
    ck_assert_msg(found[0] == x && found[1] == y && found[2] == z,
                  "row %zu is (%.17g, %.17g, %.17g), not (%.17g, %.17g, %.17g)", row, found[0],
                  found[1], found[2], x, y, z);
}

void assert_fields(const pcell_cloud *cloud, const char *names)
{
    struct sample joined = {0};
    for (size_t i = 0; i < pcell_cloud_field_count(cloud); i++)
        put_text(&joined, "%s%s", i > 0 ? " " : "", pcell_cloud_field_name(cloud, i));
    ck_assert_str_eq(joined.bytes, names);
}

void assert_refused(const char *path, const char *words)
{
    pcell_cloud *cloud = NULL;
    assert_error(pcell_cloud_read(path, &cloud), PCELL_ERROR_FILE, words);
    ck_assert_ptr_nonnull(strstr(pcell_last_error(), path));
    ck_assert_ptr_null(cloud);
}

pcell_array *read_array(const char *path)
{
    pcell_array *array = NULL;
    assert_ok(pcell_array_read(path, &array));
    return array;
}

double array_value(const pcell_array *array, size_t row, size_t column)
{
    const pcell_vectors vectors = pcell_array_vectors(array);
    if (row >= vectors.count || column >= vectors.dimensions)
        ck_abort_msg("there is no value at [%zu, %zu]", row, column);
    const size_t place = row * vectors.dimensions + column;
    return value_load((const char *)vectors.data + place * pcell_type_bytes(vectors.type),
                      vectors.type, HOST_IS_BIG_ENDIAN);
}

void assert_array(const char *path, pcell_type type, size_t rows, size_t dimensions,
                  const double *values)
{
    pcell_array *array = read_array(path);
    ck_assert_int_eq(pcell_array_vectors(array).type, type);
    ck_assert_uint_eq(pcell_array_vectors(array).count, rows);
    ck_assert_uint_eq(pcell_array_vectors(array).dimensions, dimensions);
    for (size_t i = 0; i < rows * dimensions; i++) {
        const double found = array_value(array, i / dimensions, i % dimensions);
        if (found != values[i] && !(isnan(found) && isnan(values[i])))
            ck_abort_msg("%s: value %zu is %.17g, not %.17g", path, i, found, values[i]);
    }
    pcell_array_free(array);
}

void assert_array_refused(const char *path, const char *words)
{
    pcell_array *array = NULL;
    assert_error(pcell_array_read(path, &array), PCELL_ERROR_FILE, words);
    ck_assert_ptr_nonnull(strstr(pcell_last_error(), path));
    ck_assert_ptr_null(array);
}

const char *save_array(const char *name, pcell_type type, size_t rows, size_t dimensions,
                       const double *values)
{
    const char *path = scratch_path(name);
    pcell_array *array = NULL;
    assert_ok(pcell_array_convert(pcell_vectors_of(values, rows, dimensions, PCELL_FLOAT64), type,
                                  &array));
    assert_ok(pcell_array_write(path, pcell_array_vectors(array)));
    pcell_array_free(array);
    return path;
}

void feed_pipe(const char *path, const void *data, size_t length)
{
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    const pid_t writer = fork();
    if (writer == 0) {
        FILE *pipe = fopen(path, "wb");
        _exit(!pipe || fwrite(data, 1, length, pipe) != length || fclose(pipe) != 0);
    }
    ck_assert_int_gt(writer, 0);
}

/* Few machines have such a locale installed, so one is compiled for the test. */
bool select_decimal_comma(void)
{
    const char *source = save_text("comma.source", "LC_NUMERIC\n"
                                                   "decimal_point \",\"\n"
                                                   "thousands_sep \"\"\n"
                                                   "grouping -1\n"
                                                   "END LC_NUMERIC\n");
    const char *words[] = {"localedef", "--quiet", "-c", "-i", source, scratch_path("comma"), NULL};
    pid_t child = 0;
    if (posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0)
        waitpid(child, NULL, 0);
    setenv("LOCPATH", scratch_path(""), 1);
    if (setlocale(LC_NUMERIC, "comma"))
        return true;
    puts("skipped: the decimal-comma locale, since localedef could not make one");
    return false;
}
