#include "commands/option_values.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_NEIGHBORS = 3, MOST_NEIGHBORS = 256 };
static const double MOST_TRIMMED = 0.95;

/* A table of these ends with a row that has no word. */
struct choice {
    const char *word;
    unsigned value;
};

static const struct choice methods[] = {{"point", PCELL_METHOD_POINT},
                                        {"plane", PCELL_METHOD_PLANE},
                                        {"gicp", PCELL_METHOD_GICP},
                                        {"color", PCELL_METHOD_COLOR},
                                        {"photogeometric", PCELL_METHOD_PHOTOGEOMETRIC},
                                        {0}};

static const struct choice robust_kernels[] = {{"none", PCELL_ROBUST_NONE},
                                               {"huber", PCELL_ROBUST_HUBER},
                                               {"cauchy", PCELL_ROBUST_CAUCHY},
                                               {"tukey", PCELL_ROBUST_TUKEY},
                                               {"geman-mcclure", PCELL_ROBUST_GEMAN_MCCLURE},
                                               {0}};

static const struct choice components[] = {{"x", PCELL_FREE_X},
                                           {"y", PCELL_FREE_Y},
                                           {"z", PCELL_FREE_Z},
                                           {"roll", PCELL_FREE_ROLL},
                                           {"pitch", PCELL_FREE_PITCH},
                                           {"yaw", PCELL_FREE_YAW},
                                           {0}};

static const struct choice devices[] = {
    {"cpu", PCELL_DEVICE_CPU}, {"opencl", PCELL_DEVICE_OPENCL}, {"cuda", PCELL_DEVICE_CUDA}, {0}};

static const struct choice norms[] = {
    {"l2", PCELL_NORM_L2}, {"l1", PCELL_NORM_L1}, {"hamming", PCELL_NORM_HAMMING}, {0}};

static const struct choice languages[] = {{"c", PCELL_LANGUAGE_C},
                                          {"simd", PCELL_LANGUAGE_SIMD},
                                          {"opencl", PCELL_LANGUAGE_OPENCL},
                                          {"cuda", PCELL_LANGUAGE_CUDA},
                                          {0}};

static const struct choice types[] = {{"float32", PCELL_FLOAT32},
                                      {"float64", PCELL_FLOAT64},
                                      {"int8", PCELL_INT8},
                                      {"uint8", PCELL_UINT8},
                                      {"int16", PCELL_INT16},
                                      {"uint16", PCELL_UINT16},
                                      {"int32", PCELL_INT32},
                                      {"uint32", PCELL_UINT32},
                                      {"int64", PCELL_INT64},
                                      {"uint64", PCELL_UINT64},
                                      {0}};

static const struct choice *find_choice(const struct choice *choice, const char *text,
                                        size_t length)
{
    for (; choice->word; choice++) {
        if (strlen(choice->word) == length && strncmp(choice->word, text, length) == 0)
            return choice;
    }
    return NULL;
}

static const char *word_for(const struct choice *choice, unsigned value)
{
    while (choice->word && choice->value != value)
        choice++;
    return choice->word ? choice->word : "unknown";
}

const char *method_word(const pcell_registration_options *options)
{
    return options->objective ? "residual" : word_for(methods, options->method);
}

const char *component_word(unsigned component)
{
    return word_for(components, component);
}

const char *device_word(pcell_device_kind kind)
{
    return word_for(devices, kind);
}

const char *norm_word(pcell_norm norm)
{
    return word_for(norms, norm);
}

const char *language_word(pcell_language language)
{
    return word_for(languages, language);
}

const char *type_word(pcell_type type)
{
    return word_for(types, type);
}

static bool parse_norm(const char *text, void *value)
{
    const struct choice *choice = find_choice(norms, text, strlen(text));
    if (choice)
        *(struct chosen_norm *)value = (struct chosen_norm){true, (pcell_norm)choice->value};
    return choice != NULL;
}

static bool parse_language(const char *text, void *value)
{
    const struct choice *choice = find_choice(languages, text, strlen(text));
    if (choice)
        *(struct chosen_language *)value =
            (struct chosen_language){true, (pcell_language)choice->value};
    return choice != NULL;
}

static bool parse_engine(const char *text, void *value)
{
    for (pcell_engine engine = PCELL_ENGINE_AUTO; engine <= PCELL_ENGINE_INTERPRETER; engine++) {
        if (strcmp(text, pcell_engine_name(engine)) == 0) {
            *(pcell_engine *)value = engine;
            return true;
        }
    }
    return false;
}

static bool parse_search_path(const char *text, void *value)
{
    for (pcell_search_path path = PCELL_PATH_AUTO; path <= PCELL_PATH_DOT; path++) {
        if (strcmp(text, pcell_search_path_name(path)) == 0) {
            *(pcell_search_path *)value = path;
            return true;
        }
    }
    return false;
}

static bool parse_method(const char *text, void *value)
{
    const struct choice *choice = find_choice(methods, text, strlen(text));
    if (choice)
        *(pcell_method *)value = (pcell_method)choice->value;
    return choice != NULL;
}

static bool parse_robust_kernel(const char *text, void *value)
{
    const struct choice *choice = find_choice(robust_kernels, text, strlen(text));
    if (choice)
        *(pcell_robust_kernel *)value = (pcell_robust_kernel)choice->value;
    return choice != NULL;
}

/* Words with commas between, each of which stands for a bit. */
static bool parse_list(const struct choice *choices, const char *text, unsigned *bits)
{
    *bits = 0;
    for (;;) {
        const size_t length = strcspn(text, ",");
        const struct choice *choice = find_choice(choices, text, length);
        if (!choice)
            return false;
        *bits |= choice->value;
        if (text[length] == '\0')
            return true;
        text += length + 1;
    }
}

static bool parse_device_list(const char *text, void *value)
{
    return parse_list(devices, text, value);
}

static bool parse_component_list(const char *text, void *value)
{
    return parse_list(components, text, value);
}

static bool parse_path(const char *text, void *value)
{
    *(const char **)value = text;
    return text[0] != '\0';
}

/* The C library's parsers also take leading blanks, hexadecimal, "nan" and a negative count. */
static bool is_made_of(const char *text, const char *letters)
{
    return text[0] != '\0' && text[strspn(text, letters)] == '\0';
}

static bool parse_count_between(const char *text, unsigned lowest, unsigned highest,
                                unsigned *count)
{
    const unsigned long long number = strtoull(text, NULL, 10);
    *count = (unsigned)number;
    return is_made_of(text, "0123456789") && number >= lowest && number <= highest;
}

static bool parse_count(const char *text, void *value)
{
    return parse_count_between(text, 0, UINT_MAX, value);
}

static bool parse_positive_count(const char *text, void *value)
{
    return parse_count_between(text, 1, UINT_MAX, value);
}

static bool parse_neighbor_count(const char *text, void *value)
{
    return parse_count_between(text, FEWEST_NEIGHBORS, MOST_NEIGHBORS, value);
}

static bool parse_match_count(const char *text, void *value)
{
    return parse_count_between(text, 1, PCELL_MAX_MATCHES_PER_POINT, value);
}

static bool parse_seed(const char *text, void *value)
{
    errno = 0;
    *(uint64_t *)value = strtoull(text, NULL, 10);
    return is_made_of(text, "0123456789") && errno == 0;
}

static bool parse_number(const char *text, double *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtod(text, &end);
    return is_made_of(text, "0123456789.eE+-") && *end == '\0' && errno == 0;
}

static bool parse_length(const char *text, void *value)
{
    return parse_number(text, value) && text[0] != '-';
}

static bool parse_positive_length(const char *text, void *value)
{
    return parse_length(text, value) && *(double *)value > 0;
}

static bool parse_ratio(const char *text, void *value)
{
    return parse_positive_length(text, value) && *(double *)value <= 1;
}

static bool parse_trim(const char *text, void *value)
{
    return parse_length(text, value) && *(double *)value <= MOST_TRIMMED;
}

/* A later value replaces an earlier one, as it does for any option. */
static bool add_setting(struct settings *settings, const struct setting *setting)
{
    size_t slot = 0;
    while (slot < settings->count && strcmp(settings->items[slot].name, setting->name) != 0)
        slot++;
    if (slot == PCELL_MAX_SETTINGS)
        return false;
    settings->items[slot] = *setting;
    if (slot == settings->count)
        settings->count++;
    return true;
}

static bool parse_setting(const char *text, void *value)
{
    struct setting setting = {0};
    const size_t length = strcspn(text, "=");
    if (length == 0 || length > PCELL_MAX_NAME_BYTES || text[length] != '=')
        return false;
    memcpy(setting.name, text, length);
    return parse_number(text + length + 1, &setting.value) && add_setting(value, &setting);
}

const struct value_kind path_value = {parse_path, "a file name"};
const struct value_kind guess_value = {parse_path, "a file name"};
const struct value_kind output_value = {parse_path, "a file name"};
const struct value_kind format_value = {parse_path, "an extension, such as pcd"};
const struct value_kind count_value = {parse_count, "a whole number"};
const struct value_kind positive_count_value = {parse_positive_count, "a whole number above 0"};
const struct value_kind neighbor_count_value = {parse_neighbor_count,
                                                "a whole number from 3 to 256"};
const struct value_kind length_value = {parse_length, "a length such as 0.25, or 0"};
const struct value_kind positive_length_value = {parse_positive_length,
                                                 "a length above 0, such as 0.25"};
const struct value_kind method_value = {parse_method,
                                        "point, plane, gicp, color or photogeometric"};
const struct value_kind robust_kernel_value = {parse_robust_kernel,
                                               "none, huber, cauchy, tukey or geman-mcclure"};
const struct value_kind component_list_value = {
    parse_component_list, "any of x, y, z, roll, pitch and yaw, with commas between"};
const struct value_kind seed_value = {parse_seed, "a whole number below 2^64"};
const struct value_kind trim_value = {parse_trim, "a share from 0 to 0.95, such as 0.2"};
const struct value_kind weight_value = {parse_length, "a number from 0 up, such as 0.5"};
const struct value_kind device_list_value = {parse_device_list,
                                             "any of cpu, opencl and cuda, with commas between"};
const struct value_kind search_path_value = {parse_search_path, "auto, tree, direct or dot"};
const struct value_kind norm_value = {parse_norm, "l2, l1 or hamming"};
const struct value_kind match_count_value = {parse_match_count, "a whole number from 1 to 64"};
const struct value_kind ratio_value = {parse_ratio, "a number above 0 and up to 1, such as 0.8"};
const struct value_kind setting_value = {
    parse_setting, "a name and a number, such as limit=0.05, for up to 32 params"};
const struct value_kind engine_value = {parse_engine, "auto, compiler or interpreter"};
const struct value_kind language_value = {parse_language, "c, simd, opencl or cuda"};
/* The library judges the name. */
const struct value_kind identifier_value = {parse_path, "a name for a C function"};
