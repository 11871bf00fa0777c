/* From a residual's text to a graph, in one pass. docs/residuals.md has the grammar. */
#ifndef FORMATS_RESIDUAL_PARSER_H
#define FORMATS_RESIDUAL_PARSER_H

#include "formats/residual/names.h"

/* An `if` that has not met its `end`. */
struct branch {
    struct place place;
    bool follows_else; /* In an `else if`, which ends together with the `if` around it. */
    bool has_else;
    unsigned residuals_before;
    unsigned residuals_if_true; /* Known from the `else` on. Counts those before too. */
};

struct parser {
    struct lexer lexer;
    pcell_graph *graph;
    struct names names;

    bool is_cost_function; /* It has a block or an input, and so no ICP pair. */
    bool reads_pair;
    unsigned inputs;
    unsigned residuals; /* On the path that leads here. */

    unsigned expression_depth;
    unsigned branch_count;
    struct branch branches[PCELL_MAX_NESTING];
};

/* Passes on a step's failure, or else the graph's first mistake, as a mistake at `place`. */
pcell_status parser_check(const struct parser *parser, struct place place, pcell_status step);

/* Fails unless the token may name something new in this role. */
pcell_status parser_check_name(const struct parser *parser, struct token token, enum role role);

/* The whole text. */
pcell_status parse_statements(struct parser *parser);

/* Each of these takes the rest of a statement, after the keyword at `place`. */
pcell_status parse_param(struct parser *parser, struct place place);
pcell_status parse_block(struct parser *parser, struct place place);
pcell_status parse_input(struct parser *parser, struct place place);
pcell_status parse_if(struct parser *parser, struct place place);
pcell_status parse_else(struct parser *parser, struct place place);
pcell_status parse_end(struct parser *parser, struct place place);

pcell_status parse_expression(struct parser *parser, struct value *value);

/* Gives the value of a name that has just been taken, and takes its index if one follows. */
pcell_status parse_reference(struct parser *parser, struct token token, struct value *value);

#endif
