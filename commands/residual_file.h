/* A residual file on the command line, and the values that --set gives its params. */
#ifndef COMMANDS_RESIDUAL_FILE_H
#define COMMANDS_RESIDUAL_FILE_H

#include "commands/command.h"

/* A row for the options of a command that reads one. */
#define SET_OPTION                                                                                 \
    {                                                                                              \
        "--set", "NAME=VALUE", &setting_value, ARGUMENT(settings),                                 \
            "change a param of the residual; may be repeated"                                      \
    }

/* The caller frees the graph, even after a failure. */
enum exit_status read_residual_file(const char *path, const struct settings *settings,
                                    pcell_graph **graph);

#endif
