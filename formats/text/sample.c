#include "formats/text/sample.h"

#include "formats/text/cells.h"
#include "formats/text/lines.h"

#include <string.h>

/* Long rows say as much in fewer lines, and a long comment must leave room for rows. */
enum { ENOUGH_BYTES = 64 << 10, ENOUGH_LONG_LINES = 4, MOST_COMMENTS = 64 };

static bool declares_separator(struct span line, char *separator)
{
    const size_t quoted = span_quoted_length(line);
    if (quoted > 0)
        line = (struct span){line.start + 1, quoted - 2};
    const size_t key = strlen("sep=");
    if (line.length <= key || !span_is((struct span){line.start, key}, "sep="))
        return false;
    *separator = line.start[key];
    return true;
}

static bool ends_in_comment(const struct line_sample *sample)
{
    return sample->count > 0 && sample->lines[sample->count - 1].is_comment;
}

static void add_line(struct line_sample *sample, struct span text)
{
    struct sample_line line = {.number = sample->rest.line - span_count_letter(text, '\n')};
    row_names_note(&sample->row_names, text, sample->declared_separator);
    line.is_comment = line_is_comment(text, &line.text) &&
                      row_names_judge(&sample->row_names, text) == HASH_STARTS_COMMENT;
    if (!line.is_comment)
        line.text = row_names_cut_remark(&sample->row_names, text);
    else if (sample->count >= MOST_COMMENTS && ends_in_comment(sample))
        sample->count--;
    sample->lines[sample->count++] = line;
}

pcell_status sample_take(struct input *input, struct line_sample *sample)
{
    sample->count = 0;
    sample->declared_separator = 0;
    sample->row_names = (struct row_names){0};
    TRY(input_preview(input, &sample->rest));

    size_t lines = 0;
    size_t bytes = 0;
    while (sample->count < SAMPLE_LINES && (bytes < ENOUGH_BYTES || lines < ENOUGH_LONG_LINES)) {
        struct span text;
        TRY(text_line(&sample->rest, &text));
        if (text.length == 0)
            break;
        if (lines == 0 && span_contains(text, '\0'))
            return FAIL_AT_LINE(&sample->rest, "it is not UTF-8 text, but binary, or UTF-16 "
                                               "without a byte order mark");
        if (line_is_empty_row(text) || declares_separator(text, &sample->declared_separator))
            continue;
        add_line(sample, text);
        if (!ends_in_comment(sample)) {
            lines++;
            bytes += text.length;
        }
    }
    return PCELL_OK;
}
