#include "formats/text/xyz_columns.h"

#include "formats/colors.h"
#include "support/memory.h"

#include <math.h>
#include <string.h>

enum { FIRST_EXTRA = 3, FEWEST_NUMBERED_ROWS = 10 };

/* How far from 1 a normal's squared length may be: enough for two printed decimals. */
static const double unit_tolerance = 0.02;

static double value_at(const pcell_cloud *cloud, size_t row, const struct column *field)
{
    double value = 0;
    memcpy(&value, cloud->records + row * cloud->record_bytes + field->offset, sizeof value);
    return value;
}

/* Whether `count` columns in a row hold only whole numbers from `lowest` to 255. */
static bool holds_bytes_from(const pcell_cloud *cloud, const struct column *columns, size_t count,
                             uint8_t lowest)
{
    for (size_t i = 0; i < count; i++) {
        if (columns[i].kind != COLUMN_FIELD)
            return false;
    }
    for (size_t row = 0; row < cloud->count; row++) {
        for (size_t i = 0; i < count; i++) {
            const double value = value_at(cloud, row, &columns[i]);
            if (!(value >= lowest && value <= UINT8_MAX) || value != (int)value)
                return false;
        }
    }
    return true;
}

static bool holds_bytes(const pcell_cloud *cloud, const struct column *column)
{
    return column->type == PCELL_UINT8 || holds_bytes_from(cloud, column, 1, 0);
}

static bool holds_colors(const pcell_cloud *cloud, const struct column parts[3])
{
    return holds_bytes_from(cloud, parts, 3, 0);
}

/* Zero and NaN both stand for a normal that is unknown. */
static bool holds_normals(const pcell_cloud *cloud, const struct column parts[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        if (parts[axis].kind != COLUMN_FIELD)
            return false;
    }
    bool any_known = false;
    for (size_t row = 0; row < cloud->count; row++) {
        double squared_length = 0;
        for (size_t axis = 0; axis < 3; axis++) {
            const double value = value_at(cloud, row, &parts[axis]);
            squared_length += value * value;
        }
        if (squared_length == 0 || isnan(squared_length))
            continue;
        if (fabs(squared_length - 1) > unit_tolerance)
            return false;
        any_known = true;
    }
    return any_known;
}

static bool numbers_the_rows(const pcell_cloud *cloud, const struct column *column)
{
    const double first = value_at(cloud, 0, column);
    for (size_t row = 1; row < cloud->count; row++) {
        if (value_at(cloud, row, column) != first + (double)row)
            return false;
    }
    return cloud->count >= FEWEST_NUMBERED_ROWS && first == floor(first);
}

pcell_status xyz_rename_column(struct column *column, struct span name)
{
    if (name.length == 0 || name.start[0] == '\0')
        return PCELL_OK; /* As a string it would be no name. */
    char *copy = memory_zeroed(name.length + 1, 1);
    if (!copy)
        return PCELL_ERROR_MEMORY;
    memcpy(copy, name.start, name.length);
    memory_free(column->name);
    column->name = copy;
    return PCELL_OK;
}

static pcell_status give_role(struct column parts[3], enum role role)
{
    for (size_t axis = 0; axis < 3; axis++) {
        TRY(xyz_rename_column(&parts[axis], span_of(role_name(role, axis))));
        parts[axis].role = role;
        parts[axis].axis = axis;
        if (role == ROLE_COLOR)
            parts[axis].type = PCELL_UINT8;
    }
    return PCELL_OK;
}

typedef bool triple_test(const pcell_cloud *cloud, const struct column parts[3]);

/* Gives the role to the last three free columns in a row that pass the test. The last, because
 * PTS puts an intensity, which may be a byte too, before the colour. */
static pcell_status find_triple(pcell_cloud *cloud, size_t end, triple_test *test, enum role role)
{
    for (; end >= FIRST_EXTRA + 3; end--) {
        struct column *parts = &cloud->columns.items[end - 3];
        const bool are_free =
            parts[0].role == ROLE_NONE && parts[1].role == ROLE_NONE && parts[2].role == ROLE_NONE;
        if (are_free && test(cloud, parts))
            return give_role(parts, role);
    }
    return PCELL_OK;
}

pcell_status xyz_name_columns(const struct input *input, pcell_cloud *cloud)
{
    struct column *columns = cloud->columns.items;
    size_t end = cloud->columns.count;
    if (end == FIRST_EXTRA)
        return PCELL_OK;
    if (columns[FIRST_EXTRA].kind == COLUMN_FIELD && numbers_the_rows(cloud, &columns[0]))
        return FAIL_IN_FILE(input, "its first column counts the rows, so it may not be x; add a "
                                   "header that names the columns, such as 'id x y z'");

    const bool has_alpha = end == FIRST_EXTRA + 4 &&
                           holds_bytes_from(cloud, &columns[end - 1], 1, UINT8_MAX) &&
                           holds_colors(cloud, &columns[FIRST_EXTRA]);
    if (has_alpha) {
        end--;
        TRY(xyz_rename_column(&columns[end], span_of("alpha")));
    }
    TRY(find_triple(cloud, end, holds_normals, ROLE_NORMAL));
    TRY(find_triple(cloud, end, holds_colors, ROLE_COLOR));

    const bool stands_alone = end == FIRST_EXTRA + 1 || columns[FIRST_EXTRA + 1].role != ROLE_NONE;
    if (stands_alone && columns[FIRST_EXTRA].role == ROLE_NONE &&
        columns[FIRST_EXTRA].kind == COLUMN_FIELD)
        return xyz_rename_column(&columns[FIRST_EXTRA], span_of("intensity"));
    return PCELL_OK;
}

/* (1, 0, 0) is red, and would be all but black as bytes. */
static bool holds_fractions(const pcell_cloud *cloud, struct column *const parts[3])
{
    bool is_black = true;
    for (size_t row = 0; row < cloud->count; row++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const double value = value_at(cloud, row, parts[axis]);
            if (value > BRIGHTEST_FRACTION)
                return false;
            is_black = is_black && value == 0;
        }
    }
    return !is_black;
}

/* Side by side in the room that red had, they can be viewed with no copy. */
static void store_as_bytes(pcell_cloud *cloud, struct column *const parts[3])
{
    const size_t offset = parts[0]->offset;
    for (size_t row = 0; row < cloud->count; row++) {
        uint8_t color[3];
        for (size_t axis = 0; axis < 3; axis++)
            color[axis] = (uint8_t)value_at(cloud, row, parts[axis]);
        memcpy(cloud->records + row * cloud->record_bytes + offset, color, sizeof color);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        parts[axis]->type = parts[axis]->stored_type = PCELL_UINT8;
        parts[axis]->offset = offset + axis;
    }
}

void xyz_narrow_colors(pcell_cloud *cloud)
{
    struct column *parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        parts[axis] = columns_find(&cloud->columns, ROLE_COLOR, axis);
        if (!parts[axis] || !holds_bytes(cloud, parts[axis]))
            return;
    }
    if (holds_fractions(cloud, parts)) {
        parts[0]->type = parts[1]->type = parts[2]->type = PCELL_FLOAT64;
        return;
    }
    store_as_bytes(cloud, parts);
    struct column *alpha = columns_find_named(&cloud->columns, "alpha");
    if (alpha && holds_bytes(cloud, alpha))
        alpha->type = PCELL_UINT8;
}
