#include "formats/text/separator.h"

#include "formats/text/cells.h"

static bool occurs_in(const struct line_sample *sample, char letter)
{
    for (size_t i = 0; i < sample->count; i++) {
        if (!sample->lines[i].is_comment && span_contains(sample->lines[i].text, letter))
            return true;
    }
    return false;
}

/* The first stretch in quotes that is a cell under some separator; empty, at the end, if none. */
static struct span next_quoted(struct span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] != '"' || (i > 0 && !span_contains(span_of(",;| \t"), text.start[i - 1])))
            continue;
        const size_t length = span_quoted_length(span_after(text, i));
        if (length == 0)
            break;
        return (struct span){text.start + i, length};
    }
    return span_after(text, text.length);
}

/* A wrong separator may cut a quoted note, such as "1,2,3,4", into numbers. Those do not count. */
static size_t numbers_outside_notes(struct span line, char separator)
{
    size_t count = 0;
    struct span quoted = next_quoted(line);
    struct span rest = line;
    struct span cell;
    for (const char *start = rest.start; span_next_cell(&rest, separator, &cell);
         start = rest.start) {
        while (quoted.length > 0 && quoted.start + quoted.length <= start)
            quoted =
                next_quoted(span_after(line, (size_t)(quoted.start - line.start) + quoted.length));
        const bool is_inside_quotes = start > quoted.start;
        count += !is_inside_quotes && cell_kind(cell) == CELL_NUMBER;
    }
    return count;
}

static struct tally tally_sample(const struct line_sample *sample, char separator)
{
    struct tally sum = {0};
    for (size_t i = 0; i < sample->count; i++) {
        const struct span text = sample->lines[i].text;
        if (sample->lines[i].is_comment)
            continue;
        const struct tally tally = line_tally(text, separator);
        sum.numbers +=
            span_contains(text, '"') ? numbers_outside_notes(text, separator) : tally.numbers;
        sum.filled += tally.filled;
    }
    return sum;
}

static bool is_better(struct tally one, struct tally other)
{
    return one.numbers != other.numbers ? one.numbers > other.numbers : one.filled < other.filled;
}

static bool has_spaces_between_numbers(struct span line)
{
    struct span rest = line;
    struct span cell;
    while (span_next_cell(&rest, '\t', &cell)) {
        const struct tally words = line_tally(cell, SEPARATOR_BLANKS);
        if (!cell_was_quoted(line, cell) && words.numbers > 1 && words.texts == 0)
            return true;
    }
    return false;
}

static bool has_tab_outside_notes(struct span line)
{
    while (line.length > 0) {
        const struct span quoted = next_quoted(line);
        const struct span before = {line.start, (size_t)(quoted.start - line.start)};
        if (span_contains(before, '\t'))
            return true;
        line = span_after(line, before.length + quoted.length);
    }
    return false;
}

/* Tabs are blanks like any other where spaces separate too, or where runs of them only line the
 * columns up. Otherwise each ends a cell, which may be empty or have spaces in it. */
static bool tabs_end_cells(const struct line_sample *sample)
{
    size_t words = 0;
    bool words_line_up = true;
    bool has_empty_cell = false;
    for (size_t i = 0; i < sample->count; i++) {
        const struct span text = sample->lines[i].text;
        if (sample->lines[i].is_comment)
            continue;
        if (has_spaces_between_numbers(text))
            return false;
        if (!has_tab_outside_notes(text))
            continue;
        const struct tally cells = line_tally(text, '\t');
        const size_t own_words = span_count_cells(text, SEPARATOR_BLANKS);
        has_empty_cell |= cells.filled < cells.width;
        words_line_up &= words == 0 || words == own_words;
        words = own_words;
    }
    return words > 0 && !(has_empty_cell && words_line_up);
}

char separator_of_rows(const struct line_sample *sample)
{
    if (sample->declared_separator)
        return sample->declared_separator;
    char best = SEPARATOR_BLANKS;
    struct tally best_tally = tally_sample(sample, best);
    for (const char *separator = ";|,"; *separator; separator++) {
        if (!occurs_in(sample, *separator))
            continue;
        const struct tally tally = tally_sample(sample, *separator);
        if (tally.numbers > 0 && is_better(tally, best_tally)) {
            best = *separator;
            best_tally = tally;
        }
    }

    /* Colons come last, since times of day have them too. */
    if (best_tally.numbers == 0 && tally_sample(sample, ':').numbers > 1)
        return ':';
    if (best == SEPARATOR_BLANKS && tabs_end_cells(sample))
        return '\t';
    return best;
}

char separator_of_names(struct span line)
{
    for (const char *separator = ";|,\t"; *separator; separator++) {
        if (span_contains(line, *separator))
            return *separator;
    }
    return SEPARATOR_BLANKS;
}
