/* Text of any length, for paths and lines. */
#ifndef BATCH_TEXT_H
#define BATCH_TEXT_H

/* As sprintf(), into memory for memory_free(). NULL if there is none. */
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
