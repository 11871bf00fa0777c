/* Where a command runs: as the program, on the ranks of a cluster, or as one job of a batch. */
#ifndef COMMANDS_VENUE_H
#define COMMANDS_VENUE_H

#include <pointcell/cluster.h>

#include <jansson.h>

enum { MOST_FILES = 2 };

struct venue {
    /* Nothing else in the process uses the library, so the command may hide drivers and stop it. */
    bool is_whole_process;
    /* Every rank of it runs the command, and rank 0 writes the outputs. May be NULL. */
    pcell_cluster *cluster;

    /* The rest is NULL outside a batch. */
    struct shelf *shelves[MOST_FILES]; /* Only for the files that other jobs use too. */
    void (*await_turn)(void *context); /* These two go around the computing. */
    void (*end_turn)(void *context);
    void *context;
    json_t **report; /* Receives what --json would print. */
};

#endif
