#include "formats/residual/value.h"

#include "support/error.h"

#include <stdbool.h>
#include <string.h>

const struct binary_operator binary_operators[] = {
    {"||", 1, LOGIC},
    {"&&", 2, LOGIC},
    {"<", 3, COMPARISON},
    {"<=", 3, COMPARISON},
    {">", 3, COMPARISON},
    {">=", 3, COMPARISON},
    {"==", 3, COMPARISON},
    {"!=", 3, COMPARISON},
    {"+", 4, SUM},
    {"-", 4, SUM},
    {"*", 5, PRODUCT},
    {"/", 5, QUOTIENT},
    {0},
};

/* All that the operators can do. */
static const struct typing {
    enum operator_class class;
    enum kind left;
    enum kind right;
    enum kind result;
} typings[] = {
    {SUM, KIND_NUMBER, KIND_NUMBER, KIND_NUMBER},
    {SUM, KIND_VECTOR, KIND_VECTOR, KIND_VECTOR},
    {PRODUCT, KIND_NUMBER, KIND_NUMBER, KIND_NUMBER},
    {PRODUCT, KIND_NUMBER, KIND_VECTOR, KIND_VECTOR},
    {PRODUCT, KIND_VECTOR, KIND_NUMBER, KIND_VECTOR},
    {QUOTIENT, KIND_NUMBER, KIND_NUMBER, KIND_NUMBER},
    {QUOTIENT, KIND_VECTOR, KIND_NUMBER, KIND_VECTOR},
    {COMPARISON, KIND_NUMBER, KIND_NUMBER, KIND_TRUTH},
    {LOGIC, KIND_TRUTH, KIND_TRUTH, KIND_TRUTH},
};

const char *kind_name(enum kind kind)
{
    if (kind == KIND_TRUTH)
        return "a truth";
    return kind == KIND_VECTOR ? "a vector" : "a number";
}

pcell_status apply_unary(pcell_graph *graph, const char *symbol, struct value *value)
{
    const bool takes_truth = strcmp(symbol, "!") == 0;
    if (takes_truth != (value->kind == KIND_TRUTH))
        return FAIL(PCELL_ERROR_ARGUMENT, "'%s' cannot take %s", symbol, kind_name(value->kind));
    for (unsigned i = 0; i < part_count(value->kind); i++)
        value->parts[i] = pcell_expr_unary(graph, symbol, value->parts[i]);
    return PCELL_OK;
}

static const struct typing *find_typing(enum operator_class class, enum kind left, enum kind right)
{
    for (size_t i = 0; i < sizeof typings / sizeof typings[0]; i++) {
        if (typings[i].class == class && typings[i].left == left && typings[i].right == right)
            return &typings[i];
    }
    return NULL;
}

static pcell_status refuse_operands(const struct binary_operator *binary, enum kind left,
                                    enum kind right)
{
    if (binary->class == PRODUCT && left == KIND_VECTOR && right == KIND_VECTOR)
        return FAIL(PCELL_ERROR_ARGUMENT, "two vectors multiply by dot(a, b) or cross(a, b)");
    return FAIL(PCELL_ERROR_ARGUMENT, "'%s' cannot take %s and %s", binary->symbol, kind_name(left),
                kind_name(right));
}

/* A number goes with each part of a vector. */
static pcell_expr part_of(const struct value *value, unsigned axis)
{
    return value->parts[value->kind == KIND_VECTOR ? axis : 0];
}

pcell_status apply_binary(pcell_graph *graph, const struct binary_operator *binary,
                          struct value *left, struct value right)
{
    const struct typing *typing = find_typing(binary->class, left->kind, right.kind);
    if (!typing)
        return refuse_operands(binary, left->kind, right.kind);
    struct value result = {.kind = typing->result};
    for (unsigned i = 0; i < part_count(result.kind); i++)
        result.parts[i] =
            pcell_expr_binary(graph, part_of(left, i), binary->symbol, part_of(&right, i));
    *left = result;
    return PCELL_OK;
}
