/* A list for people to read, in a text of fixed size. */
#ifndef FORMATS_LISTING_H
#define FORMATS_LISTING_H

#include <stdarg.h>
#include <stddef.h>

/* Appends an item after a comma. A list that is full ends in ", and more". */
void listing_add(char *list, size_t capacity, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

#endif
