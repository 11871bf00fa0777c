#include "tests/faults/calls.h"

enum { K = 3, FEW_ITERATIONS = 3 };

/* ---- Registration ---- */

static pcell_registration_options brief_options(void)
{
    pcell_registration_options options;
    pcell_registration_options_init(&options);
    options.max_iterations = FEW_ITERATIONS;
    return options;
}

static void note_result(struct call *call, const pcell_registration *result)
{
    note_answer(call, &result->outcome, sizeof result->outcome);
    note_answer(call, &result->transform, sizeof result->transform);
    note_answer(call, result->covariance, sizeof result->covariance);
}

static pcell_status register_with(struct call *call, const pcell_registration_options *options)
{
    pcell_registration result;
    pcell_registration_init(&result);
    TRY(pcell_register(call->lease, call->source, call->target, options, &result));
    note_result(call, &result);
    return PCELL_OK;
}

static pcell_status register_by_method(struct call *call)
{
    pcell_registration_options options = brief_options();
    options.method = (pcell_method)call->variant;
    return register_with(call, &options);
}

static pcell_status register_robustly(struct call *call)
{
    pcell_registration_options options = brief_options();
    options.trim = 0.1;
    options.robust_kernel = PCELL_ROBUST_HUBER;
    options.estimates_scale = true;
    return register_with(call, &options);
}

static pcell_status register_globally(struct call *call)
{
    pcell_registration_options options = brief_options();
    options.is_global = true;
    return register_with(call, &options);
}

static pcell_status register_to_a_target(struct call *call)
{
    const pcell_registration_options options = brief_options();
    pcell_registration result;
    pcell_registration_init(&result);
    pcell_target *target = NULL;
    TRY(pcell_target_prepare(call->lease, call->target, &options, &target));
    const pcell_status status = pcell_register_to(call->lease, call->source, target, NULL, &result);
    pcell_target_free(target);
    note_result(call, &result);
    return status;
}

static pcell_status correspond(struct call *call)
{
    pcell_correspondence pairs[MOST_CALL_POINTS];
    const pcell_transform identity = pcell_identity();
    TRY(pcell_correspond(call->lease, call->source, call->target, &identity, 1, pairs));
    note_answer(call, pairs, call->source.count * sizeof *pairs);
    return PCELL_OK;
}

static pcell_status track(struct call *call)
{
    pcell_registration result;
    pcell_registration_init(&result);
    pcell_map *map = NULL;
    TRY(pcell_map_create(NULL, &map));
    pcell_status status = pcell_map_track(call->lease, map, call->target, NULL, &result);
    if (status == PCELL_OK)
        status = pcell_map_track(call->lease, map, call->source, NULL, &result);
    note_result(call, &result);
    pcell_map_free(map);
    return status;
}

/* ---- One cloud ---- */

static pcell_status downsample(struct call *call)
{
    double centroids[MOST_CALL_POINTS][3];
    size_t rows[MOST_CALL_POINTS];
    size_t count = 0;
    TRY(pcell_downsample(call->lease, call->source, 1, centroids[0], &count));
    note_answer(call, centroids, count * sizeof *centroids);
    TRY(pcell_downsample_rows(call->lease, call->source, 1, rows, &count));
    note_answer(call, rows, count * sizeof *rows);
    return PCELL_OK;
}

static pcell_status estimate_normals(struct call *call)
{
    float normals[MOST_CALL_POINTS][3];
    TRY(pcell_estimate_normals(call->lease, call->source, 10, normals[0]));
    note_answer(call, normals, call->source.count * sizeof *normals);
    return PCELL_OK;
}

static pcell_status describe_points(struct call *call)
{
    float rows[MOST_CALL_POINTS][PCELL_FPFH_DIMENSIONS];
    TRY(pcell_compute_fpfh(call->lease, call->source, NULL, 1, NULL, rows[0]));
    note_answer(call, rows, call->source.count * sizeof *rows);
    return PCELL_OK;
}

static pcell_status search_a_cover(struct call *call)
{
    pcell_photo_point points[MOST_CALL_POINTS] = {0};
    pcell_photo_match matches[MOST_CALL_POINTS];
    const size_t count = call->source.count;
    for (size_t i = 0; i < 3 * count; i++)
        points[i / 3].position[i % 3] = (float)((const double *)call->source.data)[i];
    pcell_photo_cover *cover = NULL;
    TRY(pcell_photo_cover_build(call->lease, points, count, points, count / 8, 1, &cover));
    const pcell_status status =
        pcell_photo_cover_search(call->lease, cover, points, count, PCELL_PHOTO_EXACT, matches);
    pcell_photo_cover_free(cover);
    TRY(status);
    note_answer(call, matches, count * sizeof *matches);
    return PCELL_OK;
}

/* ---- Searching and matching ---- */

/* The same memory, as wider rows of bytes or doubles. */
static pcell_vectors as_descriptors(pcell_points points, pcell_type type)
{
    return pcell_vectors_of(points.data, points.count * 3 / CALL_DIMENSIONS, CALL_DIMENSIONS, type);
}

static pcell_status query(struct call *call, const pcell_index *index, pcell_vectors queries)
{
    int32_t rows[MOST_CALL_POINTS][K];
    TRY(pcell_index_knn(call->lease, index, queries, K, pcell_neighbors_f32(rows[0], NULL)));
    note_answer(call, rows, queries.count * sizeof *rows);

    pcell_neighbor_lists *lists = NULL;
    TRY(pcell_index_radius(call->lease, index, queries, 2, PCELL_INT32, PCELL_FLOAT32, &lists));
    note_answer(call, lists->indices, (size_t)lists->splits[lists->queries] * sizeof(int32_t));
    pcell_neighbor_lists_free(lists);
    return PCELL_OK;
}

static pcell_status search_in(struct call *call, pcell_vectors base, pcell_vectors queries)
{
    pcell_index *index = NULL;
    TRY(pcell_index_build(call->lease, base, NULL, &index));
    const pcell_status status = query(call, index, queries);
    pcell_index_free(index);
    return status;
}

static pcell_status search_doubles(struct call *call)
{
    return search_in(call, pcell_vectors_of_points(call->target),
                     pcell_vectors_of_points(call->source));
}

static pcell_status search_floats(struct call *call)
{
    float rows[MOST_CALL_POINTS][3];
    const pcell_transform identity = pcell_identity();
    TRY(pcell_transform_points(call->lease, call->source, &identity, PCELL_FLOAT32, rows));
    const size_t dimensions = (size_t)call->variant;
    const pcell_vectors set =
        pcell_vectors_of(rows, call->source.count * 2 / dimensions, dimensions, PCELL_FLOAT32);
    return search_in(call, set, set);
}

static pcell_match_options mutual_options(pcell_norm norm)
{
    pcell_match_options options;
    pcell_match_options_init(&options);
    options.norm = norm;
    options.cross_check = true;
    options.ratio = 0.95;
    return options;
}

static pcell_status match_by_norm(struct call *call)
{
    const pcell_match_options options = mutual_options((pcell_norm)call->variant);
    const pcell_type type = options.norm == PCELL_NORM_L1 ? PCELL_FLOAT64 : PCELL_UINT8;
    pcell_match matches[MOST_CALL_POINTS];
    size_t count = 0;
    TRY(pcell_match_sets(call->lease, as_descriptors(call->source, type),
                         as_descriptors(call->target, type), &options, matches, &count));
    note_answer(call, matches, count * sizeof *matches);
    return PCELL_OK;
}

static pcell_status match_in_the_background(struct call *call)
{
    const pcell_vectors set = as_descriptors(call->source, PCELL_UINT8);
    pcell_descriptors *prepared = NULL;
    TRY(pcell_descriptors_prepare(call->lease, set, PCELL_NORM_L2, &prepared));
    pcell_match matches[2][MOST_CALL_POINTS];
    pcell_match_pair pairs[] = {{{prepared, set}, {NULL, set}, matches[0], 0},
                                {{NULL, set}, {prepared, set}, matches[1], 0}};
    pcell_match_job *job = NULL;
    pcell_status status = pcell_match_submit(call->lease, pairs, 2, NULL, &job);
    if (status == PCELL_OK)
        status = pcell_match_job_wait(job, PCELL_WAIT_FOREVER);
    pcell_match_job_free(job);
    pcell_descriptors_free(prepared);
    for (int pair = 0; pair < 2; pair++)
        note_answer(call, matches[pair], pairs[pair].count * sizeof(pcell_match));
    return status;
}

/* ---- Residuals ---- */

static pcell_status evaluate(struct call *call, const pcell_graph *graph,
                             const pcell_compile_options *options)
{
    pcell_cost *cost = NULL;
    TRY(pcell_cost_compile(call->lease, graph, options, &cost));
    double residual = 0;
    pcell_cost_batch batch;
    pcell_cost_batch_init(&batch);
    batch.count = 1;
    batch.inputs = call->source.data;
    batch.parameters = call->target.data;
    batch.residuals = &residual;
    const pcell_status status = pcell_cost_evaluate_batch(call->lease, cost, &batch);
    note_answer(call, &residual, sizeof residual);
    pcell_cost_free(cost);
    return status;
}

static pcell_status minimise(struct call *call, const pcell_graph *graph,
                             const pcell_compile_options *compiling)
{
    pcell_objective *objective = NULL;
    TRY(pcell_objective_compile(call->lease, graph, compiling, &objective));
    pcell_registration_options options = brief_options();
    options.objective = objective;
    const pcell_status status = register_with(call, &options);
    pcell_objective_free(objective);
    return status;
}

static pcell_status emit(struct call *call, const pcell_graph *graph, pcell_language language)
{
    char *text = NULL;
    TRY(pcell_graph_emit(graph, language, NULL, &text));
    note_answer(call, text, strlen(text));
    pcell_text_free(text);
    return PCELL_OK;
}

enum graph_use { EVALUATE, MINIMISE, EMIT };

static pcell_status use_a_graph(struct call *call)
{
    pcell_compile_options options;
    pcell_compile_options_init(&options);
    options.engine = PCELL_ENGINE_INTERPRETER;
    pcell_graph *graph = NULL;
    TRY(pcell_graph_parse("param limit = 1\nd = dot(p - q, nq)\n"
                          "if d > limit\nd = sqrt(d)\nend\nresidual d\n",
                          NULL, &graph));
    pcell_status status = PCELL_OK;
    if (call->variant == EVALUATE)
        status = evaluate(call, graph, &options);
    else if (call->variant == MINIMISE)
        status = minimise(call, graph, &options);
    else
        status = emit(call, graph, PCELL_LANGUAGE_OPENCL);
    pcell_graph_free(graph);
    return status;
}

/* ---- A user's codelet ---- */

static int square_items(pcell_segment *segment)
{
    uint32_t *squares = segment->buffers[0];
    for (size_t i = 0; i < segment->count; i++)
        squares[i] = (uint32_t)((segment->first + i) * (segment->first + i));
    return 0;
}

static pcell_status check_and_run(struct call *call, pcell_code code, pcell_buffer *squares)
{
    const pcell_range range = {call->source.count, 64, 1};
    const pcell_binding bindings[] = {{squares, sizeof(uint32_t)}, {NULL, 100}};
    TRY(pcell_codelet_check(call->lease, code, range, NULL, bindings, NULL));
    TRY(pcell_run(call->lease, code, range, NULL, bindings, NULL));
    note_answer(call, pcell_buffer_read(squares), range.count * sizeof(uint32_t));
    return PCELL_OK;
}

static pcell_status run_a_codelet(struct call *call)
{
    pcell_codelet codelet;
    pcell_codelet_init(&codelet);
    codelet.name = "squares";
    codelet.roles[0] = PCELL_SPLIT_OUTPUT;
    codelet.roles[1] = PCELL_SCRATCH;
    codelet.cpu = square_items;
    pcell_code code = 0;
    TRY(pcell_codelet_register(&codelet, &code));
    pcell_buffer *squares = NULL;
    TRY(pcell_buffer_create(call->source.count * sizeof(uint32_t), &squares));
    const pcell_status status = check_and_run(call, code, squares);
    pcell_buffer_free(squares);
    return status;
}

static pcell_status trace_a_lease(struct call *call)
{
    pcell_lease_options options;
    pcell_lease_options_init(&options);
    options.is_traced = true;
    TRY(pcell_lease_allocate(&options, &call->lease));
    const pcell_status status = estimate_normals(call);
    pcell_lease_free(call->lease);
    return status;
}

const struct call_kind computing_calls[] = {
    {"GICP", register_by_method, PCELL_METHOD_GICP},
    {"point to point", register_by_method, PCELL_METHOD_POINT},
    {"coloured ICP", register_by_method, PCELL_METHOD_COLOR},
    {"photogeometric ICP", register_by_method, PCELL_METHOD_PHOTOGEOMETRIC},
    {"trimmed ICP", register_robustly, 0},
    {"a global start", register_globally, 0},
    {"a prepared target", register_to_a_target, 0},
    {"correspondences", correspond, 0},
    {"odometry", track, 0},
    {"downsampling", downsample, 0},
    {"normals", estimate_normals, 0},
    {"FPFH", describe_points, 0},
    {"a cover", search_a_cover, 0},
    {"a tree of doubles", search_doubles, 0},
    {"a tree of floats", search_floats, 2},
    {"brute force", search_floats, CALL_DIMENSIONS},
    {"L2 matching", match_by_norm, PCELL_NORM_L2},
    {"L1 matching", match_by_norm, PCELL_NORM_L1},
    {"Hamming matching", match_by_norm, PCELL_NORM_HAMMING},
    {"a matching job", match_in_the_background, 0},
    {"a cost function", use_a_graph, EVALUATE},
    {"an objective", use_a_graph, MINIMISE},
    {"source text", use_a_graph, EMIT},
    {"a codelet", run_a_codelet, 0},
    {"a traced lease", trace_a_lease, 0},
};
