/* The program pointcell: its commands, and the way from arguments to an exit status. */
#include "commands/command.h"
#include "commands/option_values.h"
#include "cli/progress_bar.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

const struct command *const commands[] = {
    &register_command, &knn_command,     &match_command,   &info_command,
    &convert_command,  &codegen_command, &devices_command, NULL};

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

static enum exit_status run(const struct arguments *arguments)
{
    if (arguments->quiet)
        silence_warnings();
    else
        progress_bar_enable();
    if (arguments->help)
        print_help(arguments->command);
    else if (arguments->version)
        printf("pointcell %s\n", pcell_version());
    else
        return arguments->command->run(arguments);
    return STATUS_SUCCESS;
}

int main(int count, char **words)
{
    /* A closed pipe or a limit on file size is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    struct arguments arguments;
    if (count < 1 || !parse_arguments(words + 1, &arguments))
        return STATUS_BAD_INPUT;
    const enum exit_status status = run(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write to standard output: %s", strerror(errno));
        return STATUS_SYSTEM_FAILED;
    }
    return (int)status;
}
