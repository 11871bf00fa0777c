#include "compat/features/tables.h"
#include "compat/lease.h"

#include <pointcell/match.h>
#include <pointcell_cv/descriptors.h>

struct matching {
    pcell_match_options options;
    struct grid set1;
    struct grid set2;
    struct grid matches;
    struct grid distances; /* With no data if they are not wanted. */
};

static CVStatus choose_norm(int norm, pcell_norm *chosen)
{
    if (norm == CV_L2)
        *chosen = PCELL_NORM_L2;
    else if (norm == CV_L1)
        *chosen = PCELL_NORM_L1;
    else if (norm == CV_HAMMING)
        *chosen = PCELL_NORM_HAMMING;
    else
        return CV_FAIL(CV_StsBadFlag, "the norm %d is not CV_L2, CV_L1 or CV_HAMMING", norm);
    return CV_StsOk;
}

static CVStatus choose_options(int norm, int k, double ratio, int flags,
                               pcell_match_options *options)
{
    if (flags & ~CV_MATCH_CROSS_CHECK)
        return CV_FAIL(CV_StsBadFlag, "%d is no set of CV_MATCH_ flags", flags);
    if (k < 1 || k > PCELL_MAX_MATCHES_PER_POINT)
        return CV_FAIL(CV_StsOutOfRange, "k must be from 1 to %d, but is %d",
                       PCELL_MAX_MATCHES_PER_POINT, k);
    if (k > 1 && (ratio != 0 || flags & CV_MATCH_CROSS_CHECK))
        return CV_FAIL(CV_StsBadArg, "a ratio or a cross-check needs a k of 1, not %d", k);
    pcell_match_options_init(options);
    options->k = (unsigned)k;
    options->ratio = ratio;
    options->cross_check = flags & CV_MATCH_CROSS_CHECK;
    return choose_norm(norm, &options->norm);
}

static CVStatus take_sets(const CvArr *set1, const CvArr *set2, struct matching *matching)
{
    CV_TRY(take_table(set1, "set 1", &matching->set1));
    CV_TRY(take_table(set2, "set 2", &matching->set2));
    const int depth = matching->set1.depth;
    const bool is_hamming = matching->options.norm == PCELL_NORM_HAMMING;
    const bool suits_norm = is_hamming ? depth == CV_32S : depth == CV_32F || depth == CV_64F;
    if (depth != CV_8U && !suits_norm)
        return CV_FAIL(CV_StsUnsupportedFormat, "for this norm, the sets must be %s",
                       is_hamming ? "8U or 32S" : "8U, 32F or 64F");
    CV_TRY(check_depth(&matching->set2, "set 2", depth));
    return check_shape(&matching->set2, "set 2", matching->set2.rows, matching->set1.cols);
}

static size_t most_matches(const struct matching *matching)
{
    return matching->set1.rows * matching->options.k;
}

static CVStatus check_room(const struct grid *output, const char *name, size_t rows)
{
    if (output->rows < rows)
        return CV_FAIL(CV_StsUnmatchedSizes, "%s need room for %zu, but have it for %zu", name,
                       rows, output->rows);
    return CV_StsOk;
}

static CVStatus take_outputs(CvMat *matches, CvMat *distances, struct matching *matching)
{
    CV_TRY(take_table(matches, "the matrix of matches", &matching->matches));
    CV_TRY(check_depth(&matching->matches, "the matches", CV_32S));
    CV_TRY(check_shape(&matching->matches, "the matches", matching->matches.rows, 2));
    CV_TRY(check_room(&matching->matches, "the matches", most_matches(matching)));
    if (!distances)
        return CV_StsOk;
    CV_TRY(take_column(distances, "the matrix of distances", &matching->distances));
    CV_TRY(check_is_real(&matching->distances, "the distances"));
    return check_room(&matching->distances, "the distances", most_matches(matching));
}

static void write_match(const struct matching *matching, size_t row, const pcell_match *match)
{
    const int32_t indices[] = {match->index1, match->index2};
    memcpy(grid_at(&matching->matches, row, 0), indices, sizeof indices);
    if (!matching->distances.data)
        return;
    const struct grid distance = grid_row(matching->distances, row);
    grid_write(&distance, &match->distance);
}

static CVStatus run_matching(const struct matching *matching, size_t *count)
{
    pcell_match *found = allocate_items(most_matches(matching), sizeof *found);
    if (!found)
        return CV_StsNoMem;
    const pcell_status status =
        pcell_match_sets(chosen_lease(), table_vectors(&matching->set1),
                         table_vectors(&matching->set2), &matching->options, found, count);
    for (size_t i = 0; status == PCELL_OK && i < *count; i++)
        write_match(matching, i, &found[i]);
    free(found);
    return failure_from(status);
}

int cvMatchDescriptors(const CvArr *set1, const CvArr *set2, CvMat *matches, CvMat *distances,
                       int norm, int k, double ratio, int flags)
{
    struct matching matching = {0};
    size_t count = 0;
    CVStatus status = choose_options(norm, k, ratio, flags, &matching.options);
    if (status == CV_StsOk)
        status = take_sets(set1, set2, &matching);
    if (status == CV_StsOk)
        status = take_outputs(matches, distances, &matching);
    if (status == CV_StsOk)
        status = run_matching(&matching, &count);
    failure_report(status, __func__);
    return status == CV_StsOk ? (int)count : -1;
}
