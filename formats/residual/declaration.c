/* The statements `param`, `block` and `input`. */
#include "formats/residual/parser.h"

#include <string.h>

static pcell_status take_new_name(struct parser *parser, struct place place, enum role role,
                                  struct name **name)
{
    struct lexer *lexer = &parser->lexer;
    if (parser->branch_count > 0)
        return FAIL_AT(lexer, place, "%s cannot be declared inside an 'if'", role_in_words(role));
    if (lexer->token.kind != TOKEN_NAME)
        return FAIL_EXPECTING(lexer, "a name");
    TRY(parser_check_name(parser, lexer->token, role));
    *name = names_add(&parser->names, lexer->token, role);
    return lexer_advance(lexer);
}

static pcell_status take_signed_number(struct lexer *lexer, double *number)
{
    const bool is_negative = token_is(lexer->token, "-");
    if (is_negative || token_is(lexer->token, "+"))
        TRY(lexer_advance(lexer));
    if (lexer->token.kind != TOKEN_NUMBER)
        return FAIL_EXPECTING(lexer, "a number");
    *number = is_negative ? -lexer->token.number : lexer->token.number;
    TRY(lexer_advance(lexer));
    if (!token_ends_line(lexer->token))
        return FAIL_AT(lexer, lexer->token.place, "a param takes one plain number, such as 0.05");
    return PCELL_OK;
}

pcell_status parse_param(struct parser *parser, struct place place)
{
    struct name *name = NULL;
    double number = 0;
    TRY(take_new_name(parser, place, ROLE_PARAM, &name));
    TRY(lexer_expect(&parser->lexer, "="));
    TRY(take_signed_number(&parser->lexer, &number));

    char terminated[PCELL_MAX_NAME_BYTES + 1] = {0};
    memcpy(terminated, name->text.start, name->text.length);
    name->value = number_value(pcell_expr_setting(parser->graph, terminated, number));
    return PCELL_OK;
}

/* Without brackets, it is 1. */
static pcell_status take_size(struct lexer *lexer, unsigned largest, unsigned *size)
{
    *size = 1;
    if (!token_is(lexer->token, "["))
        return PCELL_OK;
    TRY(lexer_advance(lexer));
    const struct place place = lexer->token.place;
    uint64_t count = 0;
    TRY(lexer_take_count(lexer, "a size in digits", &count));
    if (count < 1 || count > largest)
        return FAIL_AT(lexer, place, "the size must be from 1 to %u", largest);
    *size = (unsigned)count;
    return lexer_expect(lexer, "]");
}

static pcell_status take_array(struct parser *parser, struct place place, enum role role,
                               unsigned largest, struct name **name)
{
    if (parser->reads_pair)
        return FAIL_AT(&parser->lexer, place, "a text that reads the ICP pair cannot have %s",
                       role_in_words(role));
    TRY(take_new_name(parser, place, role, name));
    parser->is_cost_function = true;
    return take_size(&parser->lexer, largest, &(*name)->size);
}

pcell_status parse_block(struct parser *parser, struct place place)
{
    struct name *name = NULL;
    TRY(take_array(parser, place, ROLE_BLOCK, PCELL_MAX_PARAMETERS, &name));
    name->position = pcell_graph_block(parser->graph, name->size);
    return PCELL_OK;
}

pcell_status parse_input(struct parser *parser, struct place place)
{
    struct name *name = NULL;
    TRY(take_array(parser, place, ROLE_INPUT, PCELL_MAX_INPUTS, &name));
    name->position = parser->inputs;
    parser->inputs += name->size;
    /* Mentioning the last keeps a batch's rows as long as declared, even if it is never used. */
    pcell_expr_input(parser->graph, parser->inputs - 1);
    return PCELL_OK;
}
