#include "commands/shelf.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct shelved {
    struct shelved *next;
    const struct recipe *recipe;
    struct product product;
    unsigned users;
    char label[];
};

static struct shelved *find(const struct shelf *shelf, const struct recipe *recipe,
                            const char *label)
{
    struct shelved *shelved = shelf->first;
    while (shelved && (shelved->recipe != recipe || strcmp(shelved->label, label) != 0))
        shelved = shelved->next;
    return shelved;
}

static enum exit_status add(struct shelf *shelf, const struct recipe *recipe,
                            const void *ingredients, const char *label)
{
    const size_t label_bytes = strlen(label) + 1;
    struct shelved *shelved = calloc(1, sizeof *shelved + label_bytes);
    if (!shelved)
        return fail_out_of_memory();
    const enum exit_status status = recipe->make(ingredients, &shelved->product);
    if (status != STATUS_SUCCESS) {
        free(shelved);
        return status;
    }
    shelved->recipe = recipe;
    memcpy(shelved->label, label, label_bytes);
    shelved->next = shelf->first;
    shelf->first = shelved;
    shelf->bytes += shelved->product.bytes;
    return STATUS_SUCCESS;
}

enum exit_status shelf_get(struct shelf *shelf, const struct recipe *recipe,
                           const void *ingredients, void **thing, const char *label, ...)
{
    char *text = NULL;
    va_list values;
    va_start(values, label);
    const int length = vasprintf(&text, label, values);
    va_end(values);
    if (length < 0)
        return fail_out_of_memory();

    pthread_mutex_lock(&shelf->mutex);
    const enum exit_status status =
        find(shelf, recipe, text) ? STATUS_SUCCESS : add(shelf, recipe, ingredients, text);
    struct shelved *shelved = find(shelf, recipe, text);
    if (shelved)
        shelved->users++;
    *thing = shelved ? shelved->product.thing : NULL;
    pthread_mutex_unlock(&shelf->mutex);
    free(text);
    return status;
}

static void remove_at(struct shelf *shelf, struct shelved **link)
{
    struct shelved *shelved = *link;
    *link = shelved->next;
    shelf->bytes -= shelved->product.bytes;
    shelved->recipe->discard(shelved->product.thing);
    free(shelved);
}

void shelf_put_back(struct shelf *shelf, const void *thing)
{
    pthread_mutex_lock(&shelf->mutex);
    for (struct shelved **link = &shelf->first; *link;) {
        struct shelved *shelved = *link;
        const bool is_this = shelved->product.thing == thing;
        if (is_this)
            shelved->users--;
        if (!is_this && shelved->users == 0 && shelf->bytes > shelf->budget_bytes)
            remove_at(shelf, link);
        else
            link = &shelved->next;
    }
    pthread_mutex_unlock(&shelf->mutex);
}

void shelf_drop(struct shelf *shelf, const void *thing)
{
    struct shelved **link = &shelf->first;
    while (*link && (*link)->product.thing != thing)
        link = &(*link)->next;
    if (*link)
        remove_at(shelf, link);
}

void shelf_clear(struct shelf *shelf)
{
    while (shelf->first)
        remove_at(shelf, &shelf->first);
}
