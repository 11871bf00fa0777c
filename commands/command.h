/* Commands and their options as tables, and the arguments that they fill. */
#ifndef COMMANDS_COMMAND_H
#define COMMANDS_COMMAND_H

#include "commands/messages.h"
#include "commands/venue.h"

#include <pointcell/match.h>
#include <pointcell/registration.h>
#include <pointcell/search.h>
#include <pointcell/workers.h>

struct command;

struct chosen_norm {
    bool is_given;
    pcell_norm norm;
};

struct chosen_language {
    bool is_given;
    pcell_language language;
};

/* What --set gives, with each name once. */
struct settings {
    size_t count;
    struct setting {
        char name[PCELL_MAX_NAME_BYTES + 1];
        double value;
    } items[PCELL_MAX_SETTINGS];
};

struct arguments {
    const struct command *command; /* NULL if there is only --help or --version. */
    struct venue venue;
    const char *files[MOST_FILES];
    size_t file_count;
    const char *color_paths[MOST_FILES];
    const char *intrinsics_path;

    pcell_lease_options lease;
    const char *trace_path;
    bool json;
    bool quiet;
    bool help;
    bool version;

    pcell_registration_options registration;
    const char *init_path; /* Or "global". */
    const char *output_path;
    const char *transform_path;
    const char *correspondences_path;
    const char *plot_path;

    const char *apply_path;
    double voxel;
    const char *format; /* An extension for the output cloud, or NULL. */
    bool as_text;

    const char *residual_path;
    struct settings settings;
    pcell_compile_options compile;
    struct chosen_language language;
    const char *function_name;

    pcell_index_options index;
    unsigned k;    /* 0 if it is not given. */
    double radius; /* Infinite if it is not given. */
    const char *indices_path;
    const char *distances_path;

    pcell_match_options match;
    struct chosen_norm norm;

    const char *colmap_path;
    unsigned memory_mebibytes; /* 0 if it is not given. */
};

/* A kind of value that an option takes. */
struct value_kind {
    bool (*parse)(const char *text, void *value);
    const char *expectation; /* Ends the sentence "--flag takes ...". */
};

/* A table of these ends with a row that has no name. */
struct option {
    const char *name;
    const char *placeholder;       /* The value, as the help shows it. */
    const struct value_kind *kind; /* NULL for a switch, which sets a bool. */
    size_t offset;                 /* Of its member of struct arguments. */
    const char *help;
};

#define ARGUMENT(member) offsetof(struct arguments, member)

struct command {
    const char *name;
    const char *operands; /* The files, as the help shows them. */
    size_t file_count;
    const char *summary;
    const struct option *options; /* Beyond the common ones; may be NULL. */
    bool uses_ranks;              /* Otherwise rank 0 runs it alone. */
    enum exit_status (*run)(const struct arguments *arguments);
};

extern const struct command register_command;
extern const struct command knn_command;
extern const struct command match_command;

extern const struct option common_options[];

/* Complains and returns false if the words cannot be used. Both lists end with NULL. */
bool parse_arguments(const struct command *const *known, char *const *words,
                     struct arguments *arguments);

#endif
