#include "formats/las/survey.h"

#include "formats/las/grid.h"

static void tally_column(struct las_tally *tally, const struct column *column,
                         const struct export_batch *batch)
{
    for (size_t row = 0; row < batch->count; row++) {
        if (!las_is_finite(batch->positions[row]))
            continue;
        const double value = value_load(batch->records + row * batch->stride + column->offset,
                                        column->stored_type, HOST_IS_BIG_ENDIAN);
        if (value < tally->lowest)
            tally->lowest = value;
        if (value > tally->highest)
            tally->highest = value;
        tally->has_fraction = tally->has_fraction || value != rint(value);
        tally->needs_double = tally->needs_double || (value != (float)value && !isnan(value));
    }
}

static pcell_status survey_batch(void *context, const struct export_batch *batch)
{
    struct las_survey *survey = context;
    const struct columns *columns = &survey->job->cloud->columns;
    for (size_t i = 0; i < columns->count; i++) {
        if (survey->tallies[i].is_wanted)
            tally_column(&survey->tallies[i], &columns->items[i], batch);
    }
    for (size_t row = 0; row < batch->count; row++) {
        if (las_is_finite(batch->positions[row]))
            survey->decimals =
                las_grid_decimals(survey->job, batch->positions[row], survey->decimals);
    }
    return PCELL_OK;
}

pcell_status las_survey_run(struct las_survey *survey)
{
    survey->decimals = LAS_FEWEST_DECIMALS;
    return export_visit(survey->job, survey_batch, survey);
}

bool las_survey_fits(const struct las_survey *survey, const struct column *column,
                     struct packing packing)
{
    const struct las_tally *tally = las_tally_of(survey, column);
    if (packing.bit_count > 0)
        return !tally->has_fraction && tally->lowest >= 0 &&
               tally->highest < 1U << packing.bit_count;
    if (column->stored_type == packing.type)
        return true;
    /* Such an integer was rounded on its way into the tally. */
    if (!type_is_float(column->stored_type) && fmax(tally->highest, -tally->lowest) >= 0x1p53)
        return false;
    if (type_is_float(packing.type))
        return packing.type == PCELL_FLOAT64 || !tally->needs_double;
    return !tally->has_fraction && type_holds(packing.type, tally->lowest) &&
           type_holds(packing.type, tally->highest);
}
