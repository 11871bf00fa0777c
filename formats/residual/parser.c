/* The checks that the parts of the parser share. */
#include "formats/residual/parser.h"

pcell_status parser_check(const struct parser *parser, struct place place, pcell_status step)
{
    const pcell_status status = step != PCELL_OK ? step : pcell_graph_status(parser->graph);
    if (status != PCELL_ERROR_ARGUMENT)
        return status;
    return FAIL_AT(&parser->lexer, place, "%s", pcell_last_error());
}

pcell_status parser_check_name(const struct parser *parser, struct token token, enum role role)
{
    pcell_pair_part part;
    const bool has_no_pair = parser->is_cost_function || role == ROLE_BLOCK || role == ROLE_INPUT;
    if (!has_no_pair && find_pair_part(token.text, &part))
        return FAIL_AT(&parser->lexer, token.place,
                       "'%s' belongs to the ICP pair, and cannot change: choose another name",
                       span_excerpt(token.text).text);
    return names_check_new(&parser->names, &parser->lexer, token);
}
