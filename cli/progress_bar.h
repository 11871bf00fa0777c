/* A line on the terminal that follows the library's long calls. */
#ifndef CLI_PROGRESS_BAR_H
#define CLI_PROGRESS_BAR_H

/* Does nothing unless standard error is a terminal. */
void progress_bar_enable(void);

/* Must come before anything else is printed. The bar returns with the next progress. */
void progress_bar_erase(void);

#endif
