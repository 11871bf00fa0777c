/* The statements `if`, `else` and `end`. Both ways through a branch fill the same residuals. */
#include "formats/residual/parser.h"

static pcell_status open_branch(struct parser *parser, struct place place, bool follows_else)
{
    if (parser->branch_count == PCELL_MAX_NESTING)
        return FAIL_AT(&parser->lexer, place,
                       "'if' is nested more than %d deep, counting each 'else if'",
                       PCELL_MAX_NESTING);
    const struct place condition_place = parser->lexer.token.place;
    struct value condition;
    TRY(parse_expression(parser, &condition));
    if (token_is(parser->lexer.token, "="))
        return FAIL_AT(&parser->lexer, parser->lexer.token.place, "write '==' to compare");
    if (condition.kind != KIND_TRUTH)
        return FAIL_AT(&parser->lexer, condition_place, "'if' takes a truth, such as a > 0, not %s",
                       kind_name(condition.kind));

    pcell_graph_if(parser->graph, condition.parts[0]);
    parser->branches[parser->branch_count++] = (struct branch){
        .place = place,
        .follows_else = follows_else,
        .residuals_before = parser->residuals,
    };
    return PCELL_OK;
}

pcell_status parse_if(struct parser *parser, struct place place)
{
    return open_branch(parser, place, false);
}

pcell_status parse_else(struct parser *parser, struct place place)
{
    struct lexer *lexer = &parser->lexer;
    if (parser->branch_count == 0)
        return FAIL_AT(lexer, place, "this 'else' has no 'if'");
    struct branch *branch = &parser->branches[parser->branch_count - 1];
    if (branch->has_else)
        return FAIL_AT(lexer, place, "the 'if' of line %u already has an 'else'",
                       branch->place.line);
    pcell_graph_else(parser->graph);
    branch->has_else = true;
    branch->residuals_if_true = parser->residuals;
    parser->residuals = branch->residuals_before;

    const struct token next = lexer->token;
    if (!token_is(next, "if"))
        return PCELL_OK;
    TRY(lexer_advance(lexer));
    return open_branch(parser, next.place, true);
}

static pcell_status check_residuals(const struct parser *parser, const struct branch *branch)
{
    const unsigned before = branch->residuals_before;
    const unsigned if_true = branch->has_else ? branch->residuals_if_true : parser->residuals;
    const unsigned if_false = branch->has_else ? parser->residuals : before;
    if (if_true == if_false)
        return PCELL_OK;
    return FAIL_AT(&parser->lexer, branch->place,
                   "both ways through an 'if' need as many residuals, but here they have %u and "
                   "%u: fill up with 'residual 0'",
                   if_true - before, if_false - before);
}

pcell_status parse_end(struct parser *parser, struct place place)
{
    if (parser->branch_count == 0)
        return FAIL_AT(&parser->lexer, place, "this 'end' has no 'if'");
    const struct branch *branch = NULL;
    do {
        branch = &parser->branches[--parser->branch_count];
        TRY(check_residuals(parser, branch));
        pcell_graph_endif(parser->graph);
    } while (branch->follows_else);
    return PCELL_OK;
}
