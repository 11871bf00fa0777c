/* A program as a whole source file: the dialect, the function, and a frame that calls it. */
#ifndef COMPILER_SOURCE_H
#define COMPILER_SOURCE_H

#include "compiler/program.h"
#include "compiler/text.h"

/* All but the first are files in kernels/frames/. A kernel's text needs gpu.h before it. */
enum frame {
    FRAME_SINGLE,
    FRAME_PLANES,
    FRAME_ROWS,
    FRAME_SEGMENT_ROWS,
    FRAME_OBJECTIVE_STEP,
    FRAME_OBJECTIVE_PAIRS
};

void source_print(struct text *text, const struct program *program, enum frame frame,
                  const char *name);

/* The same as a text of its own, for memory_free(). */
pcell_status source_make(const struct program *program, enum frame frame, const char *name,
                         char **source);

#endif
