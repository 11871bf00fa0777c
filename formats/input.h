/* A file or pipe that is read once, front to back, as lines or bytes, through a small buffer.
 * Each refill reports progress, so any call that reads may be cancelled. */
#ifndef FORMATS_INPUT_H
#define FORMATS_INPUT_H

#include "formats/span.h"
#include "support/error.h"

#include <stdint.h>

enum { LONGEST_LINE = 2 << 20 }; /* Room for 65,536 numbers with all their digits. */

/* Some rows that follow each other, and how many of the file's lie on either side. */
struct row_run {
    uint64_t before;
    uint64_t count;
    uint64_t after;
};

/* Which of the file's rows are wanted. A reader that does not take its part reads them all. */
struct input_part {
    size_t index;
    size_t count;
    bool is_taken;
    uint64_t file_rows; /* Once it is taken. */
};

struct input {
    const char *path;
    size_t line; /* The number of the line last read. */
    struct input_part part;

    int descriptor;
    bool size_known;
    uint64_t file_bytes;   /* 0 for a pipe. */
    uint64_t unread_bytes; /* Those not yet in the buffer, if the size is known. */
    uint64_t run_bytes;    /* Those of them in the run being read. A refill stops at its end. */
    bool ended;
    char line_end;
    char *buffer;
    size_t capacity;
    struct span waiting; /* What the buffer holds that has not been consumed. */
};

/* Whether or not it succeeds, input_close() must follow. */
pcell_status input_open(struct input *input, const char *path);
void input_close(struct input *input);

/* Shows at least `wanted` bytes, or all that is left, until the next peek or line. */
pcell_status input_peek(struct input *input, size_t wanted, struct span *bytes);

/* As input_peek(), but a file with less than `wanted` is truncated. */
pcell_status input_require(struct input *input, size_t wanted, struct span *bytes);

/* Consumes bytes that have been shown. */
void input_consume(struct input *input, size_t bytes);

/* Passes over bytes, shown or not, that must be there. In a file it seeks. */
pcell_status input_skip(struct input *input, uint64_t bytes);

/* Tells a reader which of the file's `rows` are wanted. It must then give no others. */
struct row_run input_take_part(struct input *input, uint64_t rows);

/* These pass over the rows before a run and after it, which are then not read from a file. */
pcell_status input_enter_run(struct input *input, struct row_run run, uint64_t row_bytes);
pcell_status input_leave_run(struct input *input, struct row_run run, uint64_t row_bytes);

/* Says that the file starts with text: drops its byte order mark, and turns UTF-16 into UTF-8.
 * Only the first call counts, and the next two functions make it themselves. */
pcell_status input_begin_text(struct input *input);

/* Consumes and trims the next line that is not blank. At the end of the file it is empty. */
pcell_status input_line(struct input *input, struct span *line);

/* Makes a copy that ends within what is buffered, from which the next lines can be read without
 * consuming them. It needs no closing, and lasts until `input` is read. */
pcell_status input_preview(struct input *input, struct input *preview);

/* A preview of text in memory, which is taken as it is. */
struct input input_of_text(struct span text);

/* Refuses the line being read if it is longer than LONGEST_LINE. */
pcell_status input_check_line_length(const struct input *input, size_t length);

/* The bytes not yet consumed; UINT64_MAX for a pipe. */
uint64_t input_bytes_left(const struct input *input);

struct span without_byte_order_mark(struct span text);

/* Judges by the byte order mark. */
bool is_utf16(struct span text);

void input_describe(const struct input *input, bool with_line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As FAIL, for malformed content. The message gains the file's name, or its name and line. */
#define FAIL_IN_FILE(input, ...) (input_describe(input, false, __VA_ARGS__), PCELL_ERROR_FILE)
#define FAIL_AT_LINE(input, ...) (input_describe(input, true, __VA_ARGS__), PCELL_ERROR_FILE)

#endif
