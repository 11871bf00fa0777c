/* The options of pointcell register, and what they ask of the library. */
#ifndef COMMANDS_REGISTER_OPTIONS_H
#define COMMANDS_REGISTER_OPTIONS_H

#include "commands/command.h"

extern const struct option register_options[];

bool starts_globally(const struct arguments *arguments);

/* Refuses output paths that cannot be written, or that would replace a file that is needed. */
enum exit_status check_register_outputs(const struct arguments *arguments);

/* Reads the first guess, and warns of options that have no effect. */
enum exit_status settle_register_options(const struct arguments *arguments,
                                         pcell_registration_options *options);

static inline bool method_uses_color(pcell_method method)
{
    return method == PCELL_METHOD_COLOR || method == PCELL_METHOD_PHOTOGEOMETRIC;
}

#endif
