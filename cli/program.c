#include "cli/program.h"

#include "cli/progress_bar.h"

#include <pointcell/files.h>

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

const struct command *const commands[] = {&register_command, &knn_command,     &match_command,
                                          &batch_command,    &info_command,    &convert_command,
                                          &codegen_command,  &devices_command, NULL};

static bool is_quiet;

static void print_complaint(void *context, const char *text)
{
    (void)context;
    progress_bar_erase();
    fprintf(stderr, "pointcell: %s\n", text);
}

static void print_warning(void *context, const char *text)
{
    (void)context;
    if (is_quiet)
        return;
    progress_bar_erase();
    fprintf(stderr, "pointcell: warning: %s\n", text);
}

const struct voice terminal_voice = {print_complaint, print_warning, progress_bar_erase, NULL};

static void end_by_signal(int number)
{
    pcell_abandon_writes();
    raise(number); /* Its default action is back, and follows when this returns. */
}

/* A signal that is ignored stays so, as nohup expects. */
static void clean_up_on(int number)
{
    const struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = (int)SA_RESETHAND};
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

void program_begin(void)
{
    clean_up_on(SIGHUP);
    clean_up_on(SIGINT);
    clean_up_on(SIGTERM);
    /* A closed pipe or a limit on file size is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    speak_through(&terminal_voice);
}

static enum exit_status run(const struct arguments *arguments)
{
    is_quiet = arguments->quiet;
    if (!is_quiet && pcell_cluster_rank(arguments->venue.cluster) == 0)
        progress_bar_enable();
    if (arguments->help)
        print_help(arguments->command);
    else if (arguments->version)
        printf("pointcell %s\n", pcell_version());
    else
        return arguments->command->run(arguments);
    return STATUS_SUCCESS;
}

enum exit_status program_run(const struct arguments *arguments)
{
    const enum exit_status status = run(arguments);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write to standard output: %s", strerror(errno));
    return STATUS_SYSTEM_FAILED;
}
