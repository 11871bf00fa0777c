/* The program pointcell-mpi. Only rank 0 prints, and the ranks end with one complaint among them.
 */
#include "cli/program.h"
#include "commands/device_use.h"

#include <pointcell/mpi.h>

#include <stdio.h>

struct rank {
    int number;
    char complaint[LONGEST_MESSAGE_TEXT]; /* The first. */
};

static void keep_complaint(void *context, const char *text)
{
    struct rank *rank = context;
    if (!rank->complaint[0])
        snprintf(rank->complaint, sizeof rank->complaint, "%s", text);
}

static void pass_on_warning(void *context, const char *text)
{
    const struct rank *rank = context;
    if (rank->number == 0)
        terminal_voice.warn(NULL, text);
}

static enum exit_status take_part(pcell_cluster *cluster, struct arguments *arguments)
{
    if (!arguments->help && !arguments->version && arguments->command &&
        arguments->command->uses_ranks)
        arguments->venue.cluster = cluster;
    else if (pcell_cluster_rank(cluster) > 0)
        return STATUS_SUCCESS;
    return program_run(arguments);
}

static pcell_status status_for(enum exit_status status)
{
    if (status == STATUS_BAD_INPUT)
        return PCELL_ERROR_ARGUMENT;
    return status == STATUS_SYSTEM_FAILED ? PCELL_ERROR_SYSTEM : PCELL_OK;
}

/* A rank that cannot use its words still joins the others, to tell them. */
static enum exit_status run_rank(struct rank *rank, char *const *words)
{
    struct arguments arguments;
    const bool is_usable = parse_arguments(commands, words, &arguments);
    if (!is_usable || arguments.help || arguments.version)
        arguments.lease.devices = PCELL_DEVICE_CPU;
    if (!is_usable || (arguments.command && arguments.command != &devices_command))
        hide_unused_drivers(arguments.lease.devices, false);

    pcell_cluster *cluster = NULL;
    enum exit_status own = STATUS_SUCCESS;
    pcell_status shared = pcell_mpi_open(MPI_COMM_WORLD, &arguments.lease, &cluster);
    if (shared == PCELL_OK) {
        own = is_usable ? take_part(cluster, &arguments) : STATUS_BAD_INPUT;
        shared = pcell_cluster_agree(cluster, status_for(own), rank->complaint);
    }
    if (shared != PCELL_OK && rank->number == 0)
        terminal_voice.complain(NULL, pcell_last_error());
    pcell_cluster_free(cluster);
    pcell_shutdown();
    return shared == PCELL_OK ? own : exit_status_of(shared);
}

int main(int count, char **words)
{
    int thread_level = 0;
    MPI_Init_thread(&count, &words, MPI_THREAD_MULTIPLE, &thread_level);
    static struct rank rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank.number);

    static const struct voice voice = {keep_complaint, pass_on_warning, NULL, &rank};
    program_begin();
    speak_through(&voice);
    const enum exit_status status = run_rank(&rank, count < 1 ? words : words + 1);
    MPI_Finalize();
    return (int)status;
}
