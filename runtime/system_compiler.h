/* Running the system's C compiler: the program that POINTCELL_CC names, or else cc, gcc or clang.
 */
#ifndef RUNTIME_SYSTEM_COMPILER_H
#define RUNTIME_SYSTEM_COMPILER_H

#include <pointcell/workers.h>

struct bytes {
    char *at; /* For memory_free(). */
    size_t count;
};

/* Gives the content of a shared library. It works in a new folder inside `parent`, and removes it.
 */
pcell_status system_compile(const char *text, pcell_isa isa, const char *parent,
                            struct bytes *library);

#endif
