/* The kinds of value that options take, each with the type that it stores. */
#ifndef COMMANDS_OPTION_VALUES_H
#define COMMANDS_OPTION_VALUES_H

#include "commands/command.h"

extern const struct value_kind path_value;            /* const char *, of a file to read */
extern const struct value_kind guess_value;           /* The same, or "global" */
extern const struct value_kind output_value;          /* const char *, of a file to write */
extern const struct value_kind format_value;          /* const char * */
extern const struct value_kind count_value;           /* unsigned */
extern const struct value_kind positive_count_value;  /* unsigned */
extern const struct value_kind neighbor_count_value;  /* unsigned */
extern const struct value_kind length_value;          /* double */
extern const struct value_kind positive_length_value; /* double */
extern const struct value_kind method_value;          /* pcell_method */
extern const struct value_kind robust_kernel_value;   /* pcell_robust_kernel */
extern const struct value_kind component_list_value;  /* unsigned */
extern const struct value_kind seed_value;            /* uint64_t */
extern const struct value_kind trim_value;            /* double */
extern const struct value_kind weight_value;          /* double */
extern const struct value_kind device_list_value;     /* unsigned */
extern const struct value_kind search_path_value;     /* pcell_search_path */
extern const struct value_kind norm_value;            /* struct chosen_norm */
extern const struct value_kind match_count_value;     /* unsigned */
extern const struct value_kind ratio_value;           /* double */
extern const struct value_kind setting_value;         /* struct settings, which it adds to */
extern const struct value_kind engine_value;          /* pcell_engine */
extern const struct value_kind language_value;        /* struct chosen_language */
extern const struct value_kind identifier_value;      /* const char * */

/* The word that --method takes, or "residual" if an objective stands in for the method. */
const char *method_word(const pcell_registration_options *options);

/* The words that --free, --devices, --norm and --target take, and NumPy's for a type. */
const char *component_word(unsigned component);
const char *device_word(pcell_device_kind kind);
const char *norm_word(pcell_norm norm);
const char *language_word(pcell_language language);
const char *type_word(pcell_type type);

#endif
