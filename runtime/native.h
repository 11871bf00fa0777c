/* C text, compiled by the system's compiler and loaded into the process. The user's cache keeps the
 * result, so the same text later needs no compiler. */
#ifndef RUNTIME_NATIVE_H
#define RUNTIME_NATIVE_H

#include <pointcell/workers.h>

/* The function that a text must define. */
#define NATIVE_FUNCTION "evaluate"

struct native {
    void *library;
    void (*function)(void); /* To be cast to its real type. */
};

pcell_status native_load(const char *text, pcell_isa isa, struct native *native);

/* Accepts one that is all zeros. */
void native_unload(struct native *native);

#endif
