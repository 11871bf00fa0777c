/* The program pointcell. */
#include "cli/program.h"

int main(int count, char **words)
{
    program_begin();
    struct arguments arguments;
    if (count < 1 || !parse_arguments(commands, words + 1, &arguments))
        return STATUS_BAD_INPUT;
    arguments.venue.is_whole_process = true;
    return (int)program_run(&arguments);
}
