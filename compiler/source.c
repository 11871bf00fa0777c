#include "compiler/source.h"

#include "compiler/operations.h"
#include "compiler/pasted.h"
#include "compiler/printer.h"
#include "support/float_mode.h"

static bool needs_math(const struct program *program)
{
    for (node_id id = 1; id < program->nodes.count; id++)
        if (operation_of(program->nodes.at[id].opcode)->needs_math)
            return true;
    return false;
}

static void print_dialect(struct text *text, const struct program *program, enum frame frame)
{
    if (frame == FRAME_SINGLE || frame == FRAME_PLANES)
        text_print(text, "%s\n", unfused_text);
    else if (!program->in_float)
        text_add(text, "#ifdef PCELL_NO_DOUBLE\n#error this device has no double\n#endif\n\n");

    text_print(text, "#define LANE_BYTES %d\n", program->in_float ? 4 : 8);
    text_add(text, frame == FRAME_PLANES ? vector_width_text : "#define LANE_COUNT 1\n");
    text_print(text, "\n%s\n", needs_math(program) ? lane_math_text : lanes_text);
}

static void print_single(struct text *text, const struct program *program, const char *name)
{
    text_print(text,
               "void %s(const double *inputs, const double *const *parameters,\n"
               "    double *residuals, double **jacobians)\n",
               name);
    print_body(text, program, ARRAYS_BY_BLOCK);
}

/* The frames call it twice, and one copy is long enough. */
static void print_for_planes(struct text *text, const struct program *program)
{
    text_add(text,
             "static __attribute__((noinline)) void lane_evaluate(size_t stride,\n"
             "    const lane_scalar *__restrict inputs, const lane_scalar *__restrict parameters,\n"
             "    lane_scalar *__restrict residuals, lane_scalar *__restrict jacobians)\n");
    print_body(text, program, ARRAYS_IN_PLANES);
}

/* An objective's arrays are its thread's own. */
static void print_for_thread(struct text *text, const struct program *program)
{
    const char *type = program->in_float ? "float" : "PCELL_GLOBAL double";
    text_print(text,
               "LANE_FUNCTION void lane_evaluate(const %s *inputs,\n"
               "    const %s *parameters, %s *residuals,\n"
               "    %s *jacobians)\n",
               type, type, type, type);
    print_body(text, program, ARRAYS_FLAT);
}

static void print_framed(struct text *text, const struct program *program, enum frame frame,
                         const char *name)
{
    static const char *const frames[] = {
        [FRAME_PLANES] = planes_text,
        [FRAME_ROWS] = rows_text,
        [FRAME_SEGMENT_ROWS] = segment_rows_text,
        [FRAME_OBJECTIVE_STEP] = objective_step_text,
        [FRAME_OBJECTIVE_PAIRS] = objective_pairs_text,
    };
    if (frame == FRAME_PLANES)
        print_for_planes(text, program);
    else
        print_for_thread(text, program);
    text_print(text, "\n#define LANE_FUNCTION_NAME %s\n", name);
    text_print(text, "#define LANE_INPUTS %u\n", program->signature.inputs);
    text_print(text, "#define LANE_PARAMETERS %u\n", program->signature.parameters);
    text_print(text, "#define LANE_RESIDUALS %u\n", program->signature.residuals);
    text_print(text, "#define LANE_JACOBIANS %u\n", program->jacobians);
    text_add(text, frames[frame]);
}

void source_print(struct text *text, const struct program *program, enum frame frame,
                  const char *name)
{
    const float_mode mode = float_mode_enter();
    print_dialect(text, program, frame);
    if (frame == FRAME_SINGLE)
        print_single(text, program, name);
    else
        print_framed(text, program, frame, name);
    float_mode_leave(mode);
}

pcell_status source_make(const struct program *program, enum frame frame, const char *name,
                         char **source)
{
    struct text text = {0};
    source_print(&text, program, frame, name);
    return text_take(&text, source);
}
