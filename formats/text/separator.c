#include "formats/text/separator.h"

#include "formats/text/cells.h"

#include <string.h>

static bool occurs_in(const struct line_sample *sample, char letter)
{
    for (size_t i = 0; i < sample->count; i++) {
        if (!sample->lines[i].is_comment && span_contains(sample->lines[i].text, letter))
            return true;
    }
    return false;
}

/* If so, the numbers that `separator` would find are inside that quoted cell. */
static bool opens_quote_after_another(struct span line, char separator)
{
    const char *quote = memchr(line.start, '"', line.length);
    return quote && quote > line.start && quote[-1] != separator &&
           span_contains(span_of(",;|"), quote[-1]);
}

static struct tally tally_sample(const struct line_sample *sample, char separator)
{
    struct tally sum = {0};
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->lines[i].is_comment)
            continue;
        const struct tally tally = line_tally(sample->lines[i].text, separator);
        if (!opens_quote_after_another(sample->lines[i].text, separator))
            sum.numbers += tally.numbers;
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
    struct span cell;
    while (span_next_cell(&line, '\t', &cell)) {
        const struct tally words = line_tally(cell, SEPARATOR_BLANKS);
        if (words.numbers > 1 && words.texts == 0)
            return true;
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
        if (!span_contains(text, '\t'))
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
