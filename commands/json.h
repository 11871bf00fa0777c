/* JSON that is valid whatever the names and numbers. NULL means that memory ran out, and each
 * call passes it on, so only json_print() need be checked. */
#ifndef COMMANDS_JSON_H
#define COMMANDS_JSON_H

#include "commands/messages.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* null if it is not finite. */
json_t *json_of_number(double number);

json_t *json_of_numbers(const double *numbers, size_t count);

static inline json_t *json_of_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

/* Text that is not UTF-8 is taken as Latin-1. */
json_t *json_of_text(const char *text);

static inline json_t *json_of_text_or_null(const char *text)
{
    return text[0] ? json_of_text(text) : json_null();
}

/* Returns `array` with `item` at its end. */
json_t *json_appended(json_t *array, json_t *item);

struct json_member {
    const char *key;
    json_t *value;
};

/* An object that takes over the values. The table ends with a row that has no key. */
json_t *json_of_members(const struct json_member *members);

/* Returns `object` with these members added. */
json_t *json_extended(json_t *object, const struct json_member *members);

/* Prints and frees a value, with 17 digits in its numbers. */
enum exit_status json_print(FILE *stream, json_t *value);

#endif
