/* Writing NumPy's .npy: an array in the host's byte order, or a cloud. */
#include "formats/formats.h"
#include "formats/npy/dtype.h"
#include "formats/writing/table.h"
#include "support/memory.h"

#include <string.h>

enum {
    ALIGNMENT = 64, /* Of the data. */
    PLAIN_DICTIONARY_BYTES = 128,
    ENTRY_BYTES = 2 * NAME_BYTES + 64 /* A field's, with a backslash before every letter. */
};

static bool is_ascii(const char *text)
{
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

/* The oldest version that will do, since some readers know only the first. */
static uint8_t version_for(const char *dictionary)
{
    if (!is_ascii(dictionary))
        return 3;
    return strlen(dictionary) + ALIGNMENT > UINT16_MAX ? 2 : 1;
}

static pcell_status write_header(struct output *output, const char *dictionary)
{
    const uint8_t version[2] = {version_for(dictionary), 0};
    const size_t length_bytes = version[0] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    const size_t start_bytes = strlen(NPY_MAGIC) + sizeof version + length_bytes;
    const size_t blocks = (start_bytes + strlen(dictionary)) / ALIGNMENT + 1;
    const size_t length = blocks * ALIGNMENT - start_bytes;
    const uint8_t length_field[] = {(uint8_t)length, (uint8_t)(length >> 8),
                                    (uint8_t)(length >> 16), (uint8_t)(length >> 24)};
    TRY(output_write(output, NPY_MAGIC, strlen(NPY_MAGIC)));
    TRY(output_write(output, version, sizeof version));
    TRY(output_write(output, length_field, length_bytes));
    return output_print(output, "%-*s\n", (int)length - 1, dictionary);
}

static char byte_order_mark(pcell_type type, bool big_endian)
{
    if (pcell_type_bytes(type) == 1)
        return '|';
    return big_endian ? '>' : '<';
}

static pcell_status write_plain_header(struct output *output, pcell_type type, bool big_endian,
                                       size_t rows, size_t columns)
{
    char dictionary[PLAIN_DICTIONARY_BYTES];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%c%s', 'fortran_order': False, 'shape': (%zu, %zu), }",
             byte_order_mark(type, big_endian), npy_type_code(type), rows, columns);
    return write_header(output, dictionary);
}

pcell_status npy_write(struct output *output, pcell_vectors vectors)
{
    TRY(write_plain_header(output, vectors.type, HOST_IS_BIG_ENDIAN, vectors.count,
                           vectors.dimensions));
    const size_t row_bytes = vectors.dimensions * pcell_type_bytes(vectors.type);
    for (size_t row = 0; row < vectors.count && row_bytes > 0; row++)
        TRY(output_write(output, array_view_row(vectors, row), row_bytes));
    return PCELL_OK;
}

/* Returns the end of the text. */
static char *print_entry(char *text, const struct field *field)
{
    const char *limit = text + ENTRY_BYTES;
    text = stpcpy(text, "('");
    for (const char *letter = field->name; *letter; letter++) {
        if (*letter == '\'' || *letter == '\\')
            *text++ = '\\';
        *text++ = *letter;
    }
    if (field->texts)
        return text + snprintf(text, (size_t)(limit - text), "', '<U%zu'), ", field->count);
    text += snprintf(text, (size_t)(limit - text), "', '%c%s'", byte_order_mark(field->type, false),
                     npy_type_code(field->type));
    if (field->count > 1)
        text += snprintf(text, (size_t)(limit - text), ", (%zu,)", field->count);
    return stpcpy(text, "), ");
}

static pcell_status write_cloud_header(struct output *output, const struct fields *fields)
{
    if (fields->count == 3)
        return write_plain_header(output, fields->job->position_type, false, fields->job->count, 3);
    char *dictionary = memory_resize(NULL, fields->count + 1, ENTRY_BYTES);
    if (!dictionary)
        return PCELL_ERROR_MEMORY;
    char *end = stpcpy(dictionary, "{'descr': [");
    for (size_t i = 0; i < fields->count; i++)
        end = print_entry(end, &fields->items[i]);
    snprintf(end, PLAIN_DICTIONARY_BYTES, "], 'fortran_order': False, 'shape': (%zu,), }",
             fields->job->count);
    const pcell_status status = write_header(output, dictionary);
    memory_free(dictionary);
    return status;
}

pcell_status npy_cloud_write(struct output *output, const struct export_job *job)
{
    static const struct dialect dialect = {
        .naming = NAMES_AS_TEXT,
        .text_form = TEXT_AS_NUMPY_STRINGS,
        .has_long_integers = true,
        .has_arrays = true,
    };
    return table_write(output, job, &dialect, write_cloud_header, BINARY_ROWS);
}
