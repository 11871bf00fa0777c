/* The values of a residual's text, and the operators on them. A graph knows no vectors, so a vector
 * is three of its expressions. Messages from here name no place: the parser adds it. */
#ifndef FORMATS_RESIDUAL_VALUE_H
#define FORMATS_RESIDUAL_VALUE_H

#include <pointcell/graph.h>

enum { AXES = 3 };

/* Each is also its letter in a function's signature. */
enum kind { KIND_NUMBER = 'n', KIND_VECTOR = 'v', KIND_TRUTH = 't' };

struct value {
    enum kind kind;
    pcell_expr parts[AXES];
};

static inline unsigned part_count(enum kind kind)
{
    return kind == KIND_VECTOR ? AXES : 1;
}

static inline struct value number_value(pcell_expr number)
{
    return (struct value){KIND_NUMBER, {number}};
}

/* "a number", say. */
const char *kind_name(enum kind kind);

enum operator_class { SUM, PRODUCT, QUOTIENT, COMPARISON, LOGIC };

struct binary_operator {
    const char *symbol;
    int precedence; /* The higher binds more tightly. All are above 0. */
    enum operator_class class;
};

/* It ends with a row that has no symbol. */
extern const struct binary_operator binary_operators[];

/* These put the result in place of their first operand. */
pcell_status apply_unary(pcell_graph *graph, const char *symbol, struct value *value);
pcell_status apply_binary(pcell_graph *graph, const struct binary_operator *binary,
                          struct value *left, struct value right);

#endif
