#include "commands/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *json_of_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_numbers(const double *numbers, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = json_appended(array, json_of_number(numbers[i]));
    return array;
}

static json_t *json_of_latin1(const char *text)
{
    unsigned char *utf8 = malloc(2 * strlen(text) + 1);
    if (!utf8)
        return NULL;
    size_t length = 0;
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (*letter < 0x80) {
            utf8[length++] = *letter;
        } else {
            utf8[length++] = (unsigned char)(0xC0 | *letter >> 6);
            utf8[length++] = (unsigned char)(0x80 | (*letter & 0x3F));
        }
    }
    json_t *string = json_stringn((const char *)utf8, length);
    free(utf8);
    return string;
}

json_t *json_of_text(const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_of_latin1(text);
}

json_t *json_appended(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *json_of_members(const struct json_member *members)
{
    return json_extended(json_object(), members);
}

json_t *json_extended(json_t *object, const struct json_member *members)
{
    for (; members->key; members++) {
        if (json_object_set_new(object, members->key, members->value) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

enum exit_status json_print(FILE *stream, json_t *value)
{
    char *text = value ? json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(17)) : NULL;
    json_decref(value);
    if (!text)
        return fail_out_of_memory();
    fprintf(stream, "%s\n", text);
    free(text);
    return STATUS_SUCCESS;
}
