#include "commands/match_options.h"

enum exit_status check_match_options(const struct arguments *arguments)
{
    const pcell_match_options *options = &arguments->match;
    if (!arguments->norm.is_given) {
        complain("match needs --norm: l2 or l1 for descriptors such as SIFT, or hamming for "
                 "binary ones such as ORB");
        return STATUS_BAD_INPUT;
    }
    const bool has_ratio = options->ratio > 0;
    if ((has_ratio && options->k > 2) || (!has_ratio && options->cross_check && options->k > 1)) {
        complain("%s keeps only each row's best match, so it cannot go with -k %u",
                 has_ratio ? "--ratio" : "--cross-check", options->k);
        return STATUS_BAD_INPUT;
    }
    return STATUS_SUCCESS;
}
