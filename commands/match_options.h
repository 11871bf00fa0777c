/* The options that say how descriptors are matched. */
#ifndef COMMANDS_MATCH_OPTIONS_H
#define COMMANDS_MATCH_OPTIONS_H

#include "commands/option_values.h"

/* clang-format off */
#define MATCH_OPTIONS                                                                              \
    {"--norm", "l2|l1|hamming", &norm_value, ARGUMENT(norm),                                       \
     "the distance between two rows (needed to match)"},                                           \
    {"-k", "K", &match_count_value, ARGUMENT(match.k),                                             \
     "matches for each row of SET1 (default: 1)"},                                                 \
    {"--cross-check", NULL, NULL, ARGUMENT(match.cross_check),                                     \
     "keep only rows that are each other's nearest"},                                              \
    {"--ratio", "R", &ratio_value, ARGUMENT(match.ratio), "keep a match only if d1 < R * d2"},     \
    {"--max-distance", "D", &length_value, ARGUMENT(match.max_distance),                           \
     "keep a match only if it is within D"}
/* clang-format on */

enum exit_status check_match_options(const struct arguments *arguments);

#endif
