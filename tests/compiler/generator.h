#ifndef TESTS_COMPILER_GENERATOR_H
#define TESTS_COMPILER_GENERATOR_H

#include "tests/compiler/program.h"

/* Writes a random program, with any operation, variables of both kinds, and nested branches.
 * Nothing keeps its operations inside their domains, so many branches hold a NaN. */
void generate_program(uint64_t seed, struct program *program);

#endif
