/* The fast way through ordinary rows of text, straight from the input's buffer.
 *
 * It stops, without a word, before any line that needs thought or a refill. The caller reads that
 * one line in its own way, with its own messages, and comes back. */
#ifndef FORMATS_PLAIN_ROWS_H
#define FORMATS_PLAIN_ROWS_H

#include "formats/array.h"
#include "formats/cloud.h"

struct punctuation {
    char separator;
    char decimal_mark;
};

/* Appends at most `most` rows to a cloud that has been laid out. */
pcell_status plain_rows_to_cloud(struct input *input, struct punctuation punctuation,
                                 pcell_cloud *cloud, uint64_t most);

/* Appends rows to an array of doubles, whose dimensions are the fields among `columns`. */
pcell_status plain_rows_to_array(struct input *input, struct punctuation punctuation,
                                 const struct columns *columns, pcell_array *array);

#endif
