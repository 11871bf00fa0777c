#include "formats/residual/functions.h"

#include "support/error.h"

#include <string.h>

static pcell_expr choice(pcell_graph *graph, pcell_expr condition, pcell_expr if_true,
                         pcell_expr if_false)
{
    const pcell_expr arguments[] = {condition, if_true, if_false};
    return pcell_expr_call(graph, "select", arguments, 3);
}

/* The order of the sum is that of the built-in objectives, so that the bits are too. */
static pcell_expr dot_product(pcell_graph *graph, const pcell_expr *a, const pcell_expr *b)
{
    pcell_expr sum = pcell_expr_binary(graph, a[0], "*", b[0]);
    for (unsigned i = 1; i < AXES; i++)
        sum = pcell_expr_binary(graph, sum, "+", pcell_expr_binary(graph, a[i], "*", b[i]));
    return sum;
}

static struct value build_dot(pcell_graph *graph, const struct value *arguments)
{
    return number_value(dot_product(graph, arguments[0].parts, arguments[1].parts));
}

static struct value build_cross(pcell_graph *graph, const struct value *arguments)
{
    const pcell_expr *a = arguments[0].parts;
    const pcell_expr *b = arguments[1].parts;
    struct value product = {.kind = KIND_VECTOR};
    for (unsigned i = 0; i < AXES; i++) {
        const unsigned next = (i + 1) % AXES;
        const unsigned last = (i + 2) % AXES;
        const pcell_expr forward = pcell_expr_binary(graph, a[next], "*", b[last]);
        const pcell_expr backward = pcell_expr_binary(graph, a[last], "*", b[next]);
        product.parts[i] = pcell_expr_binary(graph, forward, "-", backward);
    }
    return product;
}

/* The root has no derivative at zero, so a constant stands in for it there. */
static struct value build_norm(pcell_graph *graph, const struct value *arguments)
{
    const pcell_expr square = dot_product(graph, arguments[0].parts, arguments[0].parts);
    const pcell_expr zero = pcell_expr_constant(graph, 0);
    const pcell_expr is_zero = pcell_expr_binary(graph, square, "==", zero);
    return number_value(choice(graph, is_zero, zero, pcell_expr_unary(graph, "sqrt", square)));
}

static struct value build_vector(pcell_graph *graph, const struct value *arguments)
{
    (void)graph;
    struct value vector = {.kind = KIND_VECTOR};
    for (unsigned i = 0; i < AXES; i++)
        vector.parts[i] = arguments[i].parts[0];
    return vector;
}

static struct value build_select(pcell_graph *graph, const struct value *arguments)
{
    const pcell_expr condition = arguments[0].parts[0];
    struct value chosen = {.kind = arguments[1].kind};
    for (unsigned i = 0; i < part_count(chosen.kind); i++)
        chosen.parts[i] = choice(graph, condition, arguments[1].parts[i], arguments[2].parts[i]);
    return chosen;
}

/* In a signature, beside the kinds' own letters. */
enum { ANY_KIND = '?', KIND_OF_PREVIOUS = '=' };

/* Functions that take and give the same kinds. */
static const struct family {
    const char *names;
    const char *signature; /* A letter for each argument. */
    /* NULL for those that the graph has under the same name, which give `result`. */
    struct value (*build)(pcell_graph *graph, const struct value *arguments);
    enum kind result;
} families[] = {
    {"abs acos asin atan cbrt ceil cos cosh exp exp2 floor log log2 sin sinh sqrt tan tanh", "n",
     .result = KIND_NUMBER},
    {"atan2 max min pow", "nn", .result = KIND_NUMBER},
    {"isfinite isinf isnan isnormal", "n", .result = KIND_TRUTH},
    {"cross", "vv", .build = build_cross},
    {"dot", "vv", .build = build_dot},
    {"norm", "v", .build = build_norm},
    {"select", "t?=", .build = build_select},
    {"vector", "nnn", .build = build_vector},
};

static const struct family *find_family(struct span name)
{
    for (size_t i = 0; i < sizeof families / sizeof families[0]; i++) {
        if (span_is_among(name, families[i].names))
            return &families[i];
    }
    return NULL;
}

static enum kind wanted_kind(const char *signature, const struct call *call, size_t argument)
{
    if (signature[argument] == ANY_KIND)
        return call->arguments[argument].kind;
    if (signature[argument] == KIND_OF_PREVIOUS)
        return call->arguments[argument - 1].kind;
    return (enum kind)signature[argument];
}

static pcell_status check_arguments(const char *name, const char *signature,
                                    const struct call *call)
{
    const size_t count = strlen(signature);
    if (call->count != count)
        return FAIL(PCELL_ERROR_ARGUMENT, "%s takes %zu argument%s, not %zu", name, count,
                    count == 1 ? "" : "s", call->count);
    for (size_t i = 0; i < count; i++) {
        const enum kind wanted = wanted_kind(signature, call, i);
        if (call->arguments[i].kind != wanted)
            return FAIL(PCELL_ERROR_ARGUMENT, "argument %zu of %s must be %s, not %s", i + 1, name,
                        kind_name(wanted), kind_name(call->arguments[i].kind));
    }
    return PCELL_OK;
}

static pcell_expr call_in_graph(pcell_graph *graph, const char *name, const struct call *call)
{
    pcell_expr arguments[MOST_ARGUMENTS] = {{0}};
    for (size_t i = 0; i < call->count; i++)
        arguments[i] = call->arguments[i].parts[0];
    return pcell_expr_call(graph, name, arguments, call->count);
}

pcell_status apply_function(pcell_graph *graph, const struct call *call, struct value *result)
{
    const struct excerpt name = span_excerpt(call->name);
    const struct family *family = find_family(call->name);
    if (!family)
        return FAIL(PCELL_ERROR_ARGUMENT, "there is no function '%s'", name.text);
    TRY(check_arguments(name.text, family->signature, call));
    if (family->build)
        *result = family->build(graph, call->arguments);
    else
        *result = (struct value){family->result, {call_in_graph(graph, name.text, call)}};
    return PCELL_OK;
}
