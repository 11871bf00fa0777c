/* Running compilers on emitted text. */
#ifndef TESTS_COMPILER_TOOLS_H
#define TESTS_COMPILER_TOOLS_H

#include <stdbool.h>

/* Writes a file in the test's own folder, and gives its path. */
const char *scratch_file(const char *name, const char *text);

/* Fails the test unless the program succeeds. `words` ends with NULL. If there is no such program,
 * it says that the test is skipped and returns false. */
bool run_tool(const char *const *words);
#define RUN_TOOL(...) run_tool((const char *const[]){__VA_ARGS__, NULL})

#endif
