/* The options of a registration: their defaults, and what is refused. */
#ifndef HOST_OPTIONS_H
#define HOST_OPTIONS_H

#include "host/objective.h"

pcell_registration_options default_options(void);

/* Lays the caller's options, which may be NULL, over those in `options`, and checks them. */
pcell_status read_options(const pcell_registration_options *given,
                          pcell_registration_options *options);

/* Refuses options that would have shaped a prepared target differently. */
pcell_status options_check_shape(const pcell_registration_options *options,
                                 const pcell_registration_options *prepared);

/* The scale of the first guess. */
double options_first_scale(const pcell_registration_options *options);

/* `whose` is PCELL_SOURCE_COLOR or PCELL_TARGET_COLOR. */
static inline bool options_need_colors(const pcell_registration_options *options,
                                       pcell_pair_part whose)
{
    return options->method == PCELL_METHOD_COLOR ||
           options->method == PCELL_METHOD_PHOTOGEOMETRIC ||
           objective_reads(options->objective, whose);
}

#endif
