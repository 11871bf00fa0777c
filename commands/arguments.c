/* From the command line's words to struct arguments, by the tables of commands and options. */
#include "commands/command.h"
#include "commands/option_values.h"

#include <math.h>
#include <string.h>

const struct option common_options[] = {
    {"--devices", "LIST", &device_list_value, ARGUMENT(lease.devices),
     "compute on these: any of cpu,opencl,cuda"},
    {"--workers", "N", &positive_count_value, ARGUMENT(lease.workers),
     "CPU threads that compute (default: all allowed)"},
    {"--json", NULL, NULL, ARGUMENT(json), "print the result as one JSON object"},
    {"--quiet", NULL, NULL, ARGUMENT(quiet), "print no warnings and no progress bar"},
    {"--help", NULL, NULL, ARGUMENT(help), "print this help"},
    {"--version", NULL, NULL, ARGUMENT(version), "print the version"},
    {0},
};

static const struct option *find_in(const struct option *option, const char *name, size_t length)
{
    for (; option && option->name; option++) {
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    }
    return NULL;
}

static const struct option *find_option(const struct command *command, const char *name,
                                        size_t length)
{
    const struct option *option = find_in(common_options, name, length);
    if (!option && command)
        option = find_in(command->options, name, length);
    if (option)
        return option;
    if (command)
        complain("%s has no option %.*s; see 'pointcell %s --help'", command->name, (int)length,
                 name, command->name);
    else
        complain("there is no option %.*s before the command; see 'pointcell --help'", (int)length,
                 name);
    return NULL;
}

static bool take_value(const struct option *option, const char *text, void *member)
{
    if (!text) {
        complain("%s needs %s", option->name, option->kind->expectation);
        return false;
    }
    if (!option->kind->parse(text, member)) {
        complain("%s takes %s, not '%s'", option->name, option->kind->expectation, text);
        return false;
    }
    return true;
}

/* Takes the option at `*words`, and steps on to its value if that is the next word. */
static bool take_option(char *const **words, struct arguments *arguments)
{
    const char *word = **words;
    const size_t length = strcspn(word, "=");
    const char *attached = word[length] == '=' ? word + length + 1 : NULL;
    const struct option *option = find_option(arguments->command, word, length);
    if (!option)
        return false;

    void *member = (char *)arguments + option->offset;
    if (!option->kind) {
        if (attached)
            complain("%s takes no value", option->name);
        *(bool *)member = true;
        return !attached;
    }
    if (attached)
        return take_value(option, attached, member);

    /* `--transform --json` has lost its value; it does not name a file "--json". */
    const char *next = *++*words;
    return take_value(option, next && strncmp(next, "--", 2) != 0 ? next : NULL, member);
}

static bool take_command(const struct command *const *known, const char *word,
                         struct arguments *arguments)
{
    for (const struct command *const *command = known; *command; command++) {
        if (strcmp((*command)->name, word) == 0) {
            arguments->command = *command;
            return true;
        }
    }
    complain("there is no command '%s'; see 'pointcell --help'", word);
    return false;
}

static bool take_operand(const char *word, struct arguments *arguments)
{
    const struct command *command = arguments->command;
    if (arguments->file_count == command->file_count) {
        complain("'%s' is one file too many for %s; see 'pointcell %s --help'", word, command->name,
                 command->name);
        return false;
    }
    arguments->files[arguments->file_count++] = word;
    return true;
}

static bool is_complete(const struct arguments *arguments)
{
    const struct command *command = arguments->command;
    if (arguments->help || arguments->version)
        return true;
    if (!command) {
        complain("a command is missing; see 'pointcell --help'");
        return false;
    }
    if (arguments->file_count < command->file_count) {
        complain("a file is missing: pointcell %s %s", command->name, command->operands);
        return false;
    }
    return true;
}

bool parse_arguments(const struct command *const *known, char *const *words,
                     struct arguments *arguments)
{
    *arguments = (struct arguments){.radius = INFINITY};
    pcell_lease_options_init(&arguments->lease);
    pcell_registration_options_init(&arguments->registration);
    pcell_compile_options_init(&arguments->compile);
    pcell_index_options_init(&arguments->index);
    pcell_match_options_init(&arguments->match);

    bool options_ended = false;
    for (; *words; words++) {
        const char *word = *words;
        bool taken = true;
        if (options_ended || word[0] != '-')
            taken = arguments->command ? take_operand(word, arguments)
                                       : take_command(known, word, arguments);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (strcmp(word, "-h") == 0)
            arguments->help = true;
        else
            taken = take_option(&words, arguments);
        if (!taken)
            return false;
    }
    arguments->lease.is_traced = arguments->trace_path != NULL;
    return is_complete(arguments);
}
