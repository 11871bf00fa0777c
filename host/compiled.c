#include "host/compiled.h"

#include "compiler/assemble.h"
#include "compiler/graph.h"
#include "support/error.h"
#include "support/memory.h"
#include "support/sized.h"

#include <stdio.h>

/* A compiler's time grows faster than the function's length, and is minutes soon after this. */
enum { MOST_AUTOMATIC_OPERATIONS = 10000 };

static const pcell_compile_options default_options = {.engine = PCELL_ENGINE_AUTO};

void(pcell_compile_options_init)(pcell_compile_options *options, size_t size)
{
    sized_init(options, size, &default_options, sizeof default_options);
}

const char *pcell_engine_name(pcell_engine engine)
{
    if (engine == PCELL_ENGINE_COMPILER)
        return "compiler";
    return engine == PCELL_ENGINE_INTERPRETER ? "interpreter" : "auto";
}

static pcell_status load(const struct program *program, enum frame frame, pcell_isa isa,
                         struct native *native)
{
    char *source = NULL;
    TRY(source_make(program, frame, NATIVE_FUNCTION, &source));
    const pcell_status status = native_load(source, isa, native);
    memory_free(source);
    return status;
}

static pcell_status use_compiler(const struct program *program, struct compiled *compiled)
{
    TRY(load(program, FRAME_PLANES, compiled->isa, &compiled->planes));
    if (!program->in_float)
        TRY(load(program, FRAME_SINGLE, compiled->isa, &compiled->single));
    compiled->routine.compiled = (compiled_planes *)compiled->planes.function;
    compiled->description.engine = PCELL_ENGINE_COMPILER;
    return PCELL_OK;
}

static pcell_status use_interpreter(const struct program *program, struct compiled *compiled)
{
    compiled->description.engine = PCELL_ENGINE_INTERPRETER;
    return assemble(program, &compiled->routine.bytecode);
}

static pcell_status use_either(const struct program *program, struct compiled *compiled)
{
    pcell_status status = PCELL_ERROR_SYSTEM;
    if (compiled->description.operations <= MOST_AUTOMATIC_OPERATIONS)
        status = use_compiler(program, compiled);
    else
        error_describe("over %d operations would take long to compile", MOST_AUTOMATIC_OPERATIONS);
    if (status != PCELL_ERROR_SYSTEM)
        return status;
    snprintf(compiled->why_not_compiled, sizeof compiled->why_not_compiled, "%s",
             pcell_last_error());
    return use_interpreter(program, compiled);
}

static void describe(const pcell_graph *graph, const struct program *program,
                     struct compiled *compiled)
{
    compiled->signature = graph->signature;
    compiled->description = (pcell_compiled){
        .why_not_compiled = compiled->why_not_compiled,
        .operations = program_operations(program),
        .inputs = graph->signature.inputs,
        .parameters = graph->signature.parameters,
        .residuals = graph->signature.residuals,
        .blocks = graph->signature.blocks,
        .block_sizes = compiled->signature.block_sizes,
        .pair_parts = graph->pair_parts,
    };
}

pcell_status compiled_prepare(pcell_lease *lease, const pcell_graph *graph,
                              const struct program *program, const pcell_compile_options *options,
                              struct compiled *compiled)
{
    pcell_compile_options wanted = default_options;
    TRY(sized_read(options, &wanted, sizeof wanted, "pcell_compile_options"));
    pcell_lease_options workers;
    pcell_lease_options_init(&workers);
    TRY(pcell_lease_describe(lease, &workers));
    compiled->isa = workers.isa;
    describe(graph, program, compiled);

    switch (wanted.engine) {
    case PCELL_ENGINE_AUTO:
        return use_either(program, compiled);
    case PCELL_ENGINE_COMPILER:
        return use_compiler(program, compiled);
    case PCELL_ENGINE_INTERPRETER:
        return use_interpreter(program, compiled);
    default:
        return FAIL(PCELL_ERROR_ARGUMENT, "%d is not an engine", wanted.engine);
    }
}

void compiled_free(struct compiled *compiled)
{
    native_unload(&compiled->planes);
    native_unload(&compiled->single);
    memory_free(compiled->routine.bytecode.instructions);
}

double compiled_nanoseconds(const struct compiled *compiled)
{
    const double each = compiled->routine.compiled ? 0.05 : 0.2;
    return 1 + each * (double)compiled->description.operations;
}
