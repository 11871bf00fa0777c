/* pointcell codegen: from a residual file to source text with its derivatives. */
#include "cli/program.h"
#include "commands/option_values.h"
#include "commands/output_paths.h"
#include "commands/residual_file.h"
#include "commands/work.h"

#include <pointcell/files.h>

#include <string.h>

static const struct option codegen_options[] = {
    {"--target", "NAME", &language_value, ARGUMENT(language), "c, simd, opencl or cuda; required"},
    {"--name", "F", &identifier_value, ARGUMENT(function_name),
     "the function's name (default: evaluate)"},
    SET_OPTION,
    {"-o", "FILE", &output_value, ARGUMENT(output_path),
     "write the text here, and do not print it"},
    {0},
};

static enum exit_status check_arguments(const struct arguments *arguments)
{
    if (!arguments->language.is_given) {
        complain("codegen needs --target: %s", language_value.expectation);
        return STATUS_BAD_INPUT;
    }
    const struct named_path output = {arguments->output_path, "the code", NULL};
    return CHECK_OUTPUT(output, {arguments->files[0], "the residual", NULL});
}

static enum exit_status generate(const struct arguments *arguments, char **text)
{
    const char *path = arguments->files[0];
    pcell_graph *graph = NULL;
    enum exit_status status = read_residual_file(path, &arguments->settings, &graph);
    if (status == STATUS_SUCCESS)
        status = checked_for(path, pcell_graph_emit(graph, arguments->language.language,
                                                    arguments->function_name, text));
    pcell_graph_free(graph);
    return status;
}

static enum exit_status print_json(const struct arguments *arguments, const char *text)
{
    const struct json_member members[] = {
        {"file", json_of_text(arguments->files[0])},
        {"target", json_string(language_word(arguments->language.language))},
        {"text", json_of_text(text)},
        {0},
    };
    return json_print(report_stream(arguments), json_of_members(members));
}

static enum exit_status deliver(const struct arguments *arguments, const char *text)
{
    if (arguments->output_path)
        RETURN_IF_FAILED(checked(pcell_bytes_write(arguments->output_path, text, strlen(text))));
    if (arguments->json)
        return print_json(arguments, text);
    if (!arguments->output_path)
        fputs(text, stdout);
    return STATUS_SUCCESS;
}

static enum exit_status run_codegen(const struct arguments *arguments)
{
    char *text = NULL;
    RETURN_IF_FAILED(check_arguments(arguments));
    RETURN_IF_FAILED(generate(arguments, &text));
    const enum exit_status status = deliver(arguments, text);
    pcell_text_free(text);
    return status;
}

const struct command codegen_command = {
    .name = "codegen",
    .operands = "FILE",
    .file_count = 1,
    .summary = "write source code for a residual and its derivatives",
    .options = codegen_options,
    .run = run_codegen,
};
