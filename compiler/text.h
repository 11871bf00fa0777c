/* A text that grows. After a failure the calls do nothing, and text_take() reports it. */
#ifndef COMPILER_TEXT_H
#define COMPILER_TEXT_H

#include <pointcell/status.h>

#include <stdbool.h>
#include <stddef.h>

struct text {
    char *at;
    size_t length;
    size_t room;
    bool has_failed;
};

void text_print(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline void text_add(struct text *text, const char *piece)
{
    text_print(text, "%s", piece);
}

/* A finite number as a literal of C, with the fewest digits that give it exactly. */
void text_literal(struct text *text, double value, bool in_float);

/* Hands over the characters, for memory_free(). */
pcell_status text_take(struct text *text, char **characters);

#endif
