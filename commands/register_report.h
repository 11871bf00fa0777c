/* The result of pointcell register, for people and for programs. */
#ifndef COMMANDS_REGISTER_REPORT_H
#define COMMANDS_REGISTER_REPORT_H

#include "commands/work.h"

#include <pointcell/registration.h>

struct register_report {
    const char *source_path;
    const char *target_path;
    const char *residual_path; /* NULL unless the options have an objective. */
    const char *unit;          /* Of lengths; NULL if the files state none. */
    size_t source_points;
    size_t target_points;
    const pcell_registration_options *options;
    pcell_registration result;
    pcell_usage usage;
    struct seconds seconds;
};

void warn_of_thin_support(const struct register_report *report);
void warn_about_residual(const struct register_report *report);
void register_report_print(FILE *stream, const struct register_report *report);
json_t *register_report_json(const struct register_report *report);

#endif
