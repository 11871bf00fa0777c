/* What the programs pointcell and pointcell-mpi share: the commands, and the terminal. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include "commands/command.h"

extern const struct command batch_command;
extern const struct command info_command;
extern const struct command convert_command;
extern const struct command codegen_command;
extern const struct command devices_command;

/* All commands, then NULL. */
extern const struct command *const commands[];

/* Prints on standard error. */
extern const struct voice terminal_voice;

void program_begin(void);

/* Runs the command, or prints the help or the version, and flushes the output. */
enum exit_status program_run(const struct arguments *arguments);

/* For one command, or for the program if `command` is NULL. */
void print_help(const struct command *command);

#endif
