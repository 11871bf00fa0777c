#include "formats/text/lines.h"

#include <sys/param.h>

/* A quote that does not close within this was not meant to open a cell. */
enum { LONGEST_QUOTED_CELL = 32 << 10 };

static bool borders_a_cell(char letter)
{
    return is_line_end(letter) || span_contains(span_of(",;|\t"), letter);
}

/* The length of the quoted cell at `place`, or 0 if its quotes are not a whole cell's. */
static size_t quoted_cell_length(struct span text, size_t place)
{
    if (place > 0 && !borders_a_cell(text.start[place - 1]))
        return 0;
    const struct span near = {text.start + place, MIN(text.length - place, LONGEST_QUOTED_CELL)};
    const size_t length = span_quoted_length(near);
    const size_t end = place + length;
    return end == text.length || borders_a_cell(text.start[end]) ? length : 0;
}

static size_t line_length(struct span text)
{
    const bool is_comment = span_starts_with(text, "#");
    size_t length = 0;
    while (length < text.length && !is_line_end(text.start[length])) {
        const bool may_open_cell = text.start[length] == '"' && !is_comment;
        const size_t quoted = may_open_cell ? quoted_cell_length(text, length) : 0;
        length += MAX(quoted, 1);
    }
    return length;
}

static pcell_status next_line(struct input *input, struct span *line)
{
    struct span text = input->waiting;
    size_t length = line_length(text);
    input->line++;

    /* What follows must be seen too: the LF after a CR, or the end of an open quote. */
    while (!input->ended && length <= LONGEST_LINE && text.length - length <= LONGEST_QUOTED_CELL) {
        TRY(input_peek(input, 2 * text.length + 1, &text));
        length = line_length(text);
    }
    TRY(input_check_line_length(input, length));

    *line = (struct span){text.start, length};
    const struct span rest = span_after(text, length);
    const size_t end_bytes = span_starts_with(rest, "\r\n") ? 2 : MIN(rest.length, 1);
    input_consume(input, length + end_bytes);
    input->line += span_count_letter(*line, '\n');
    return PCELL_OK;
}

pcell_status text_line(struct input *input, struct span *line)
{
    TRY(input_begin_text(input));
    do {
        TRY(next_line(input, line));
        if (span_trim(*line).length > 0)
            return PCELL_OK;
    } while (input->waiting.length > 0);
    line->length = 0;
    return PCELL_OK;
}
