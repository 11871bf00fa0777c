#include "cli/progress_bar.h"

#include "commands/work.h"

#include <pointcell/progress.h>

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { BAR_CELLS = 30, LINE_BYTES = 80 };

/* A quick command shows no bar at all. */
static const double FIRST_DELAY_SECONDS = 0.25;
static const double REDRAW_SECONDS = 0.1;

static struct {
    double due;
    int shown_columns;
} bar;

/* A line that wraps cannot be drawn over. */
static int usable_columns(void)
{
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        return LINE_BYTES - 1;
    return MIN(window.ws_col, LINE_BYTES) - 1;
}

static void draw(const char *activity, double share)
{
    char cells[BAR_CELLS + 1] = "";
    memset(cells, '#', (size_t)(share * BAR_CELLS));
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "[%-*s] %3d%% %s", BAR_CELLS, cells, (int)(100 * share), activity);
    bar.shown_columns = usable_columns();
    fprintf(stderr, "\r%-*.*s", bar.shown_columns, bar.shown_columns, line);
}

static bool follow(void *context, const char *activity, double share)
{
    (void)context;
    const double now = seconds_now();
    if (now >= bar.due) {
        draw(activity, share);
        bar.due = now + REDRAW_SECONDS;
    }
    return true;
}

void progress_bar_enable(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    bar.due = seconds_now() + FIRST_DELAY_SECONDS;
    pcell_progress_watch(follow, NULL);
}

void progress_bar_erase(void)
{
    if (bar.shown_columns == 0)
        return;
    fprintf(stderr, "\r%*s\r", bar.shown_columns, "");
    bar.shown_columns = 0;
    bar.due = 0;
}
