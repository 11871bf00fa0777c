#include "commands/residual_file.h"

enum exit_status read_residual_file(const char *path, const struct settings *settings,
                                    pcell_graph **graph)
{
    RETURN_IF_FAILED(checked(pcell_graph_read(path, graph)));
    for (size_t i = 0; i < settings->count; i++) {
        const struct setting *setting = &settings->items[i];
        RETURN_IF_FAILED(checked_for(path, pcell_graph_set(*graph, setting->name, setting->value)));
    }
    return STATUS_SUCCESS;
}
