#include "compat/cv/originals.h"
#include "compat/features/tables.h"
#include "compat/lease.h"
#include "support/float_mode.h"

#include <opencv2/legacy/legacy.hpp>
#include <pointcell/search.h>

struct CvFeatureTree {
    const void *maker; /* Tells our trees from OpenCV's, which also start with a pointer. */
    pcell_index *index;
    size_t dimensions;
    int depth;
};

static const char THIS_LIBRARY;

static bool is_ours(const CvFeatureTree *tree)
{
    return tree && tree->maker == &THIS_LIBRARY;
}

static CVStatus check_tree(const CvFeatureTree *tree)
{
    if (!tree)
        return CV_FAIL(CV_StsNullPtr, "the tree is NULL");
    if (!is_ours(tree))
        return CV_FAIL(CV_StsUnsupportedFormat, "the tree is not from pointcell's cvCreateKDTree");
    return CV_StsOk;
}

static CVStatus create_tree(const CvMat *array, CvFeatureTree **tree)
{
    struct grid features;
    pcell_index *index = NULL;
    CV_TRY(take_table(array, "the matrix of features", &features));
    CV_TRY(check_is_real(&features, "the features"));
    CV_TRY(failure_from(pcell_index_build(chosen_lease(), table_vectors(&features), NULL, &index)));

    *tree = allocate_items(1, sizeof **tree);
    if (!*tree) {
        pcell_index_free(index);
        return CV_StsNoMem;
    }
    **tree = (CvFeatureTree){&THIS_LIBRARY, index, features.cols, features.depth};
    return CV_StsOk;
}

CvFeatureTree *cvCreateKDTree(CvMat *features)
{
    CvFeatureTree *tree = NULL;
    any_function *original = report_or_pass_on(create_tree(features, &tree), __func__);
    return original ? AS(cvCreateKDTree, original)(features) : tree;
}

/* Only a tree that OpenCV made can go back to it. */
static any_function *report_or_pass_on_tree(CVStatus status, const CvFeatureTree *tree,
                                            const char *function)
{
    if (!is_ours(tree))
        return report_or_pass_on(status, function);
    failure_report(status, function);
    return NULL;
}

struct search {
    struct grid queries;
    struct grid indices;
    struct grid distances;
};

static CVStatus check_search(const CvFeatureTree *tree, const struct search *search, int k)
{
    const size_t count = search->queries.rows;
    if (k < 1)
        return CV_FAIL(CV_StsOutOfRange, "k must be at least 1, but is %d", k);
    CV_TRY(check_shape(&search->queries, "the queries", count, tree->dimensions));
    CV_TRY(check_depth(&search->indices, "the indices", CV_32S));
    CV_TRY(check_shape(&search->indices, "the indices", count, (size_t)k));
    CV_TRY(check_is_real(&search->distances, "the distances"));
    return check_shape(&search->distances, "the distances", count, (size_t)k);
}

static void write_answers(const struct search *search, const int32_t *indices, double *squares)
{
    const size_t k = search->indices.cols;
    for (size_t query = 0; query < search->indices.rows; query++)
        memcpy(grid_at(&search->indices, query, 0), indices + query * k, k * sizeof *indices);

    const float_mode mode = float_mode_enter();
    for (size_t i = 0; i < grid_elements(&search->distances); i++)
        squares[i] = indices[i] < 0 ? 0 : sqrt(squares[i]);
    float_mode_leave(mode);
    grid_write(&search->distances, squares);
}

static CVStatus run_search(const CvFeatureTree *tree, const struct search *search)
{
    int32_t *indices = allocate_items(grid_elements(&search->indices), sizeof *indices);
    double *squares = allocate_items(grid_elements(&search->distances), sizeof *squares);
    const pcell_neighbors answers = {indices, squares, NULL, PCELL_INT32, PCELL_FLOAT64};
    const pcell_vectors queries = table_vectors(&search->queries);

    CVStatus status = CV_StsNoMem;
    if (indices && squares) {
        status = failure_from(
            pcell_index_knn(chosen_lease(), tree->index, queries, search->indices.cols, answers));
        if (status == CV_StsOk)
            write_answers(search, indices, squares);
    }
    free(indices);
    free(squares);
    return status;
}

static CVStatus find_features(const CvFeatureTree *tree, const CvMat *queries, CvMat *indices,
                              CvMat *distances, int k)
{
    struct search search;
    CV_TRY(check_tree(tree));
    CV_TRY(take_table(queries, "the matrix of queries", &search.queries));
    CV_TRY(take_table(indices, "the matrix of indices", &search.indices));
    CV_TRY(take_table(distances, "the matrix of distances", &search.distances));
    CV_TRY(check_search(tree, &search, k));
    if (search.queries.depth == tree->depth)
        return run_search(tree, &search);

    CV_TRY(replace_by_copy(&search.queries, tree->depth));
    const CVStatus status = run_search(tree, &search);
    free(search.queries.data);
    return status;
}

void cvFindFeatures(CvFeatureTree *tree, const CvMat *queries, CvMat *indices, CvMat *distances,
                    int k, int max_leaves)
{
    const CVStatus status = find_features(tree, queries, indices, distances, k);
    any_function *original = report_or_pass_on_tree(status, tree, __func__);
    if (original)
        AS(cvFindFeatures, original)(tree, queries, indices, distances, k, max_leaves);
}

void cvReleaseFeatureTree(CvFeatureTree *tree)
{
    if (is_ours(tree)) {
        pcell_index_free(tree->index);
        free(tree);
        return;
    }
    any_function *original = tree ? report_or_pass_on(check_tree(tree), __func__) : NULL;
    if (original)
        AS(cvReleaseFeatureTree, original)(tree);
}
