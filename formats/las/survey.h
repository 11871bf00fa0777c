/* A first pass over a cloud that is not from LAS, to learn which of LAS's fields can hold what. */
#ifndef FORMATS_LAS_SURVEY_H
#define FORMATS_LAS_SURVEY_H

#include "formats/export.h"

#include <math.h>

/* Of zero and a column's values, in the rows that are written. */
struct las_tally {
    bool is_wanted;
    double lowest;
    double highest;
    bool has_fraction; /* NaN counts as one. */
    bool needs_double;
};

struct las_survey {
    const struct export_job *job;
    struct las_tally *tallies; /* One for each column. */
    int decimals;              /* The fewest that write every position as it is. */
};

static inline struct las_tally *las_tally_of(const struct las_survey *survey,
                                             const struct column *column)
{
    return &survey->tallies[column - survey->job->cloud->columns.items];
}

/* LAS has no place for a row without this. */
static inline bool las_is_finite(const double position[3])
{
    return isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]);
}

/* Fills in the tallies that are wanted, and `decimals`. */
pcell_status las_survey_run(struct las_survey *survey);

/* Whether every value of a tallied column keeps its value in `packing`. */
bool las_survey_fits(const struct las_survey *survey, const struct column *column,
                     struct packing packing);

#endif
