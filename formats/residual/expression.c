/* Expressions, by precedence climbing. */
#include "formats/residual/functions.h"
#include "formats/residual/parser.h"

#include <stdio.h>

/* This bounds the recursion, and so the stack. */
enum { DEEPEST_EXPRESSION = 64 };

static pcell_status parse_operand(struct parser *parser, struct value *value);

/* A line goes on inside parentheses, so the surprise may come far from its cause. */
static pcell_status close_parenthesis(struct lexer *lexer, struct place opening)
{
    if (token_is(lexer->token, ")"))
        return lexer_advance(lexer);
    char expected[64];
    snprintf(expected, sizeof expected, "')' for the '(' at %u:%u", opening.line, opening.column);
    return FAIL_EXPECTING(lexer, expected);
}

static pcell_status parse_arguments(struct parser *parser, struct call *call)
{
    for (;;) {
        struct value argument;
        TRY(parse_expression(parser, &argument));
        if (call->count < MOST_ARGUMENTS)
            call->arguments[call->count] = argument;
        call->count++;
        if (!token_is(parser->lexer.token, ","))
            return PCELL_OK;
        TRY(lexer_advance(&parser->lexer));
    }
}

static pcell_status parse_call(struct parser *parser, struct token name, struct value *value)
{
    struct lexer *lexer = &parser->lexer;
    const struct place opening = lexer->token.place;
    struct call call = {.name = name.text};
    TRY(lexer_advance(lexer));
    if (!token_is(lexer->token, ")"))
        TRY(parse_arguments(parser, &call));
    TRY(close_parenthesis(lexer, opening));
    return parser_check(parser, name.place, apply_function(parser->graph, &call, value));
}

static pcell_status parse_primary(struct parser *parser, struct value *value)
{
    struct lexer *lexer = &parser->lexer;
    const struct token token = lexer->token;
    if (token.kind != TOKEN_NUMBER && token.kind != TOKEN_NAME && !token_is(token, "("))
        return FAIL_EXPECTING(lexer, "a value");
    TRY(lexer_advance(lexer));
    if (token.kind == TOKEN_NUMBER) {
        *value = number_value(pcell_expr_constant(parser->graph, token.number));
        return parser_check(parser, token.place, PCELL_OK);
    }
    if (token.kind == TOKEN_NAME)
        return token_is(lexer->token, "(") ? parse_call(parser, token, value)
                                           : parse_reference(parser, token, value);
    TRY(parse_expression(parser, value));
    return close_parenthesis(lexer, token.place);
}

static pcell_status parse_component(struct lexer *lexer, struct value *value)
{
    if (value->kind != KIND_VECTOR)
        return FAIL_AT(lexer, lexer->token.place, "%s has no .x, .y or .z", kind_name(value->kind));
    TRY(lexer_advance(lexer));
    if (!span_is_among(lexer->token.text, "x y z"))
        return FAIL_EXPECTING(lexer, "x, y or z");
    *value = number_value(value->parts[lexer->token.text.start[0] - 'x']);
    return lexer_advance(lexer);
}

static pcell_status parse_prefixed(struct parser *parser, struct value *value)
{
    const struct token prefix = parser->lexer.token;
    TRY(lexer_advance(&parser->lexer));
    TRY(parse_operand(parser, value));
    const struct excerpt symbol = span_excerpt(prefix.text);
    return parser_check(parser, prefix.place, apply_unary(parser->graph, symbol.text, value));
}

static pcell_status parse_suffixed(struct parser *parser, struct value *value)
{
    TRY(parse_primary(parser, value));
    while (token_is(parser->lexer.token, "."))
        TRY(parse_component(&parser->lexer, value));
    return PCELL_OK;
}

/* Every cycle of the recursion passes through here, or raises the precedence. */
static pcell_status parse_operand(struct parser *parser, struct value *value)
{
    const struct token token = parser->lexer.token;
    if (parser->expression_depth > DEEPEST_EXPRESSION)
        return FAIL_AT(&parser->lexer, token.place, "the expression is nested more than %d deep",
                       DEEPEST_EXPRESSION);
    parser->expression_depth++;
    const bool is_prefixed = span_is_among(token.text, "+ - !");
    TRY(is_prefixed ? parse_prefixed(parser, value) : parse_suffixed(parser, value));
    parser->expression_depth--;
    return PCELL_OK;
}

static const struct binary_operator *find_operator(struct token token)
{
    for (const struct binary_operator *binary = binary_operators; binary->symbol; binary++) {
        if (token_is(token, binary->symbol))
            return binary;
    }
    return NULL;
}

/* Takes only the operators that bind more tightly than `precedence`. */
static pcell_status parse_above(struct parser *parser, int precedence, struct value *value)
{
    TRY(parse_operand(parser, value));
    for (;;) {
        const struct token token = parser->lexer.token;
        const struct binary_operator *binary = find_operator(token);
        if (!binary || binary->precedence <= precedence)
            return PCELL_OK;
        struct value right;
        TRY(lexer_advance(&parser->lexer));
        TRY(parse_above(parser, binary->precedence, &right));
        TRY(parser_check(parser, token.place, apply_binary(parser->graph, binary, value, right)));
    }
}

pcell_status parse_expression(struct parser *parser, struct value *value)
{
    return parse_above(parser, 0, value);
}
