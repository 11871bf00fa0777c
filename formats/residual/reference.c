/* The value that a name stands for in an expression. */
#include "formats/residual/parser.h"

#include <inttypes.h>
#include <math.h>

/* An operation that changes nothing takes a variable's value as it is now. Without it,
 * `v = vector(v.y, v.x, 0)` would see its own first part, and the graph would find a variable with
 * no value only where that is next used. */
static pcell_status read_variable(struct parser *parser, struct token token, struct value *value)
{
    for (unsigned i = 0; i < part_count(value->kind); i++) {
        const pcell_expr part = value->parts[i];
        value->parts[i] = value->kind == KIND_TRUTH
                              ? pcell_expr_binary(parser->graph, part, "&&", part)
                              : pcell_expr_unary(parser->graph, "+", part);
    }
    const pcell_status status = pcell_graph_status(parser->graph);
    if (status == PCELL_ERROR_ARGUMENT)
        error_describe("'%s': %s", span_excerpt(token.text).text, pcell_last_error());
    return status;
}

static pcell_expr element_of(pcell_graph *graph, const struct name *array, unsigned index)
{
    if (array->role == ROLE_BLOCK)
        return pcell_expr_parameter(graph, array->position, index);
    return pcell_expr_input(graph, array->position + index);
}

static pcell_status parse_element(struct parser *parser, const struct name *array,
                                  struct value *value)
{
    struct lexer *lexer = &parser->lexer;
    TRY(lexer_expect(lexer, "["));
    const struct place place = lexer->token.place;
    uint64_t index = 0;
    TRY(lexer_take_count(lexer, "an index in digits", &index));
    if (index >= array->size)
        return FAIL_AT(lexer, place, "'%s' goes from [0] to [%u], so it has no [%" PRIu64 "]",
                       span_excerpt(array->text).text, array->size - 1, index);
    *value = number_value(element_of(parser->graph, array, (unsigned)index));
    return lexer_expect(lexer, "]");
}

static pcell_status read_whole_array(struct parser *parser, const struct name *array,
                                     struct value *value)
{
    if (array->size != 1 && array->size != AXES)
        return FAIL(PCELL_ERROR_ARGUMENT, "'%s' has %u numbers, so it needs an index",
                    span_excerpt(array->text).text, array->size);
    value->kind = array->size == AXES ? KIND_VECTOR : KIND_NUMBER;
    for (unsigned i = 0; i < array->size; i++)
        value->parts[i] = element_of(parser->graph, array, i);
    return PCELL_OK;
}

static pcell_status read_predefined(struct parser *parser, struct token token, struct value *value)
{
    if (token_is(token, "pi")) {
        *value = number_value(pcell_expr_constant(parser->graph, M_PI));
        return PCELL_OK;
    }
    const struct excerpt quoted = span_excerpt(token.text);
    pcell_pair_part part;
    if (!find_pair_part(token.text, &part))
        return FAIL(PCELL_ERROR_ARGUMENT, "'%s' has not been given a value", quoted.text);
    if (parser->is_cost_function)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "a text with a block or an input has no ICP pair, so no '%s'", quoted.text);
    parser->reads_pair = true;
    value->kind = KIND_VECTOR;
    for (unsigned axis = 0; axis < AXES; axis++)
        value->parts[axis] = pcell_expr_pair(parser->graph, part, axis);
    return PCELL_OK;
}

static bool is_array(const struct name *name)
{
    return name && (name->role == ROLE_BLOCK || name->role == ROLE_INPUT);
}

static pcell_status read_name(struct parser *parser, struct token token, const struct name *name,
                              struct value *value)
{
    if (!name)
        return read_predefined(parser, token, value);
    if (is_array(name))
        return read_whole_array(parser, name, value);
    *value = name->value;
    return name->role == ROLE_VARIABLE ? read_variable(parser, token, value) : PCELL_OK;
}

pcell_status parse_reference(struct parser *parser, struct token token, struct value *value)
{
    const struct name *name = names_find(&parser->names, token.text);
    const struct token next = parser->lexer.token;
    if (is_array(name) && token_is(next, "["))
        return parser_check(parser, token.place, parse_element(parser, name, value));
    TRY(parser_check(parser, token.place, read_name(parser, token, name, value)));
    if (token_is(next, "["))
        return FAIL_AT(&parser->lexer, next.place,
                       "only a block or an input takes an index; a vector has .x, .y and .z");
    return PCELL_OK;
}
