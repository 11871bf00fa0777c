#include "formats/text/names.h"

#include "formats/text/separator.h"

#include <string.h>

static const struct {
    const char *letter;
    const char *words;
    const char *initial;
} axis_names[3] = {
    {"x", "easting eastings east rechtswert longitude lon long", "e"},
    {"y", "northing northings north hochwert latitude lat", "n"},
    {"z", "elevation elev height altitude alt level rl up hoehe h\303\266he h\366he", "h"},
};

/* What may stand beside an axis's name, as in pos_x, X coordinate or easting_m. */
#define QUALIFIERS "coord coords coordinate pos position point points m mm cm km ft"

struct name_line names_in_line(struct span line, char row_separator)
{
    if (row_separator != SEPARATOR_BLANKS && span_contains(line, row_separator))
        return (struct name_line){line, row_separator};
    const char own = separator_of_names(line);

    /* Above rows that tabs only line up, they do no more for the names. */
    const bool is_lined_up = own == '\t' && row_separator == SEPARATOR_BLANKS &&
                             span_count_cells(line, own) > span_count_cells(line, row_separator);
    return is_lined_up ? (struct name_line){line, row_separator} : (struct name_line){line, own};
}

struct name_line names_after_lead(struct span line, char row_separator)
{
    const char *colon = memchr(line.start, ':', line.length);
    const struct span lead = {line.start, colon ? (size_t)(colon - line.start) : 0};
    if (colon && names_find_axes(names_in_line(lead, row_separator)).named == 0)
        line = span_after(line, lead.length + 1);
    return names_in_line(line, row_separator);
}

static bool opens_unit(char letter)
{
    return letter == '(' || letter == '[';
}

bool names_next(struct name_line *names, struct span *name)
{
    if (!span_next_cell(&names->rest, names->separator, name))
        return false;
    struct span after_unit = names->rest;
    const struct span unit = span_next_word(&after_unit);
    if (names->separator == SEPARATOR_BLANKS && unit.length > 0 && opens_unit(unit.start[0])) {
        name->length = (size_t)(after_unit.start - name->start);
        names->rest = after_unit;
    }
    return true;
}

size_t names_count(struct name_line names)
{
    size_t count = 0;
    struct span name;
    for (size_t place = 1; names_next(&names, &name); place++) {
        if (name.length > 0)
            count = place;
    }
    return count;
}

struct span name_without_unit(struct span name)
{
    for (size_t i = 1; i < name.length; i++) {
        if (opens_unit(name.start[i]))
            return span_trim((struct span){name.start, i});
    }
    return name;
}

/* pandas and R leave that column's name empty, and pandas reads it back as "Unnamed: 0". */
bool name_labels_rows(struct span name)
{
    return name.length == 0 || span_is(name, "Unnamed: 0") ||
           span_is_any_of(name, "id index name label");
}

/* Empty unless all parts of the name but one are qualifiers. */
static struct span name_without_qualifiers(struct span name)
{
    struct span core = {name.start, 0};
    size_t start = 0;
    for (size_t end = 0; end <= name.length; end++) {
        if (end < name.length && !span_contains(span_of(" _-./\r\n"), name.start[end]))
            continue;
        const struct span part = {name.start + start, end - start};
        start = end + 1;
        if (part.length == 0 || span_is_any_of(part, QUALIFIERS))
            continue;
        if (core.length > 0)
            return (struct span){name.start, 0};
        core = part;
    }
    return core;
}

static enum naming naming_of(struct span name, struct span core, size_t axis)
{
    if (span_is(name, axis_names[axis].letter))
        return NAMED_BY_LETTER;
    if (span_is(core, axis_names[axis].letter))
        return NAMED_WITH_LETTER;
    if (span_is_any_of(core, axis_names[axis].words))
        return NAMED_BY_WORD;
    return span_is(name, axis_names[axis].initial) ? NAMED_BY_INITIAL : UNNAMED;
}

struct axes names_find_axes(struct name_line names)
{
    struct axes axes = {0};
    struct span name;
    for (size_t column = 0; names_next(&names, &name); column++) {
        name = name_without_unit(name);
        const struct span core = name_without_qualifiers(name);
        for (size_t axis = 0; axis < 3; axis++) {
            struct axis_column *best = &axes.of[axis];
            const enum naming naming = naming_of(name, core, axis);
            if (naming == UNNAMED || naming < best->naming)
                continue;
            axes.named += best->naming == UNNAMED;
            if (naming > best->naming)
                *best = (struct axis_column){.naming = naming, .column = column};
            best->rival = column;
        }
    }
    return axes;
}
