/* Numbers in text, with a dot whatever the locale. Each call wants the whole span to be one. */
#ifndef FORMATS_NUMBER_H
#define FORMATS_NUMBER_H

#include "formats/span.h"

#include <stdint.h>

/* A decimal number, correctly rounded, or "nan", "inf" or "infinity". */
bool number_parse(struct span text, double *value);

/* Digits alone. */
bool number_parse_count(struct span text, uint64_t *count);

#endif
