/* The lines of a text, and the two statements that hold a value: assignment and `residual`. */
#include "formats/residual/parser.h"

static pcell_status parse_residual(struct parser *parser, struct place place)
{
    struct value value;
    TRY(parse_expression(parser, &value));
    if (value.kind == KIND_TRUTH)
        return FAIL_AT(&parser->lexer, place, "a residual is a number or a vector, not a truth");
    if (parser->residuals + part_count(value.kind) > PCELL_MAX_RESIDUALS)
        return FAIL_AT(&parser->lexer, place, "there are more than %d residuals",
                       PCELL_MAX_RESIDUALS);
    for (unsigned i = 0; i < part_count(value.kind); i++)
        pcell_graph_residual(parser->graph, parser->residuals++, value.parts[i]);
    return PCELL_OK;
}

static const struct name *add_variable(struct parser *parser, struct token token, enum kind kind)
{
    struct name *name = names_add(&parser->names, token, ROLE_VARIABLE);
    name->value.kind = kind;
    for (unsigned i = 0; i < part_count(kind); i++)
        name->value.parts[i] = pcell_expr_variable(parser->graph);
    return name;
}

static pcell_status assign(struct parser *parser, struct token token, struct value value)
{
    const struct name *name = names_find(&parser->names, token.text);
    if (!name || name->role != ROLE_VARIABLE) {
        TRY(parser_check_name(parser, token, ROLE_VARIABLE));
        name = add_variable(parser, token, value.kind);
    }
    if (name->value.kind != value.kind)
        return FAIL_AT(&parser->lexer, token.place, "'%s' is %s since line %u, and cannot be %s",
                       span_excerpt(token.text).text, kind_name(name->value.kind), name->line,
                       kind_name(value.kind));
    for (unsigned i = 0; i < part_count(value.kind); i++)
        pcell_graph_assign(parser->graph, name->value.parts[i], value.parts[i]);
    return PCELL_OK;
}

static pcell_status parse_assignment(struct parser *parser, struct token name)
{
    struct value value;
    TRY(lexer_expect(&parser->lexer, "="));
    TRY(parse_expression(parser, &value));
    return assign(parser, name, value);
}

static const struct {
    const char *keyword;
    pcell_status (*parse)(struct parser *parser, struct place place);
} statements[] = {
    {"param", parse_param}, {"block", parse_block}, {"input", parse_input},       {"if", parse_if},
    {"else", parse_else},   {"end", parse_end},     {"residual", parse_residual},
};

static pcell_status refuse_statement(const struct parser *parser, struct token first)
{
    const struct lexer *lexer = &parser->lexer;
    const struct excerpt name = span_excerpt(first.text);
    if (token_is(lexer->token, "."))
        return FAIL_AT(lexer, lexer->token.place,
                       "a vector is assigned whole: write %s = vector(x, y, z)", name.text);
    if (span_is_among(lexer->token.text, "+ - * /") && span_starts_with(lexer->rest, "=")) {
        const char symbol = lexer->token.text.start[0];
        return FAIL_AT(lexer, lexer->token.place, "there is no '%c=': write %s = %s %c ...", symbol,
                       name.text, name.text, symbol);
    }
    return FAIL_AT(lexer, first.place,
                   "'%s' has no '=' after it, and is none of param, block, input, if, else, end "
                   "and residual",
                   name.text);
}

static pcell_status parse_statement(struct parser *parser)
{
    const struct token first = parser->lexer.token;
    if (first.kind != TOKEN_NAME)
        return FAIL_EXPECTING(&parser->lexer, "a name or a keyword");
    TRY(lexer_advance(&parser->lexer));
    if (token_is(parser->lexer.token, "="))
        return parse_assignment(parser, first);
    for (size_t i = 0; i < sizeof statements / sizeof statements[0]; i++) {
        if (token_is(first, statements[i].keyword))
            return statements[i].parse(parser, first.place);
    }
    return refuse_statement(parser, first);
}

static pcell_status parse_line(struct parser *parser)
{
    struct lexer *lexer = &parser->lexer;
    const struct token first = lexer->token;
    if (!token_ends_line(first))
        TRY(parser_check(parser, first.place, parse_statement(parser)));
    if (!token_ends_line(lexer->token))
        return FAIL_EXPECTING(lexer, "the end of the line");
    return lexer_advance(lexer);
}

pcell_status parse_statements(struct parser *parser)
{
    const struct lexer *lexer = &parser->lexer;
    while (lexer->token.kind != TOKEN_TEXT_END)
        TRY(parse_line(parser));
    if (parser->branch_count > 0)
        return FAIL_AT(lexer, parser->branches[parser->branch_count - 1].place,
                       "this 'if' has no 'end'");
    if (parser->residuals == 0)
        return FAIL_AT(lexer, lexer->token.place, "the text ends without a 'residual' line");
    return PCELL_OK;
}
