/* A graph from its text form, in memory or in a file. */
#include "formats/input.h"
#include "formats/residual/parser.h"
#include "support/memory.h"

enum { LONGEST_TEXT = 1 << 20 };

static pcell_status fill_graph(struct parser *parser, struct span text, const char *name)
{
    TRY(lexer_begin(&parser->lexer, text, name));
    if (text.length > LONGEST_TEXT)
        return FAIL_AT(&parser->lexer, ((struct place){1, 1}), "the text is longer than %d bytes",
                       LONGEST_TEXT);
    TRY(pcell_graph_create(&parser->graph));
    return parse_statements(parser);
}

static pcell_status parse_text(struct span text, const char *name, pcell_graph **graph)
{
    struct parser *parser = memory_zeroed(1, sizeof *parser);
    if (!parser)
        return PCELL_ERROR_MEMORY;
    const pcell_status status = fill_graph(parser, text, name);
    if (status == PCELL_OK)
        *graph = parser->graph;
    else
        pcell_graph_free(parser->graph);
    memory_free(parser);
    return status;
}

pcell_status pcell_graph_parse(const char *text, const char *name, pcell_graph **graph)
{
    if (graph)
        *graph = NULL;
    if (!text || !graph)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_graph_parse: the text or graph is NULL");
    return parse_text(span_of(text), name ? name : "text", graph);
}

pcell_status pcell_graph_read(const char *path, pcell_graph **graph)
{
    if (graph)
        *graph = NULL;
    if (!path || !graph)
        return FAIL(PCELL_ERROR_ARGUMENT, "pcell_graph_read: the path or graph is NULL");
    struct input input;
    struct span text;
    pcell_status status = input_open(&input, path);
    if (status == PCELL_OK)
        status = input_begin_text(&input);
    if (status == PCELL_OK)
        status = input_peek(&input, LONGEST_TEXT + 1, &text);
    if (status == PCELL_OK)
        status = parse_text(text, path, graph);
    input_close(&input);
    return status;
}
