/* Cutting a line into words as a shell would, but with no expansion of any kind. */
#ifndef BATCH_WORDS_H
#define BATCH_WORDS_H

#include <pointcell/status.h>

/* Makes a list that ends with NULL, for one memory_free(). A # that starts a word ends the line. */
pcell_status split_words(const char *line, char ***words);

#endif
