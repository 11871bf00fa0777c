/* The names of the files that are in the making, where a signal handler can find them. */
#ifndef FORMATS_UNFINISHED_H
#define FORMATS_UNFINISHED_H

struct unfinished;

/* Gives NULL if too many are listed. That file is then only at risk of being left behind. */
struct unfinished *unfinished_list(const char *path);

/* Accepts NULL. */
void unfinished_strike(struct unfinished *entry);

#endif
