/* From a program to the interpreter's bytecode. */
#ifndef COMPILER_ASSEMBLE_H
#define COMPILER_ASSEMBLE_H

#include "compiler/program.h"

/* The instructions are for memory_free(), even after a failure. */
pcell_status assemble(const struct program *program, struct bytecode *code);

#endif
