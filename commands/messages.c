#include "commands/messages.h"

#include "cli/progress_bar.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static bool warnings_are_silenced;

static void say(const char *prefix, const char *format, va_list values)
{
    progress_bar_erase();
    fputs(prefix, stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
}

void complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say("pointcell: ", format, values);
    va_end(values);
}

void warn_user(const char *format, ...)
{
    if (warnings_are_silenced)
        return;
    va_list values;
    va_start(values, format);
    say("pointcell: warning: ", format, values);
    va_end(values);
}

void silence_warnings(void)
{
    warnings_are_silenced = true;
}

static enum exit_status exit_status_of(pcell_status status)
{
    if (status == PCELL_OK)
        return STATUS_SUCCESS;
    if (status == PCELL_ERROR_ARGUMENT || status == PCELL_ERROR_FILE)
        return STATUS_BAD_INPUT;
    return STATUS_SYSTEM_FAILED;
}

enum exit_status checked(pcell_status status)
{
    progress_bar_erase();
    if (status != PCELL_OK)
        complain("%s", pcell_last_error());
    return exit_status_of(status);
}

enum exit_status checked_for(const char *path, pcell_status status)
{
    if (status != PCELL_ERROR_ARGUMENT)
        return checked(status);
    complain("%s: %s", path, pcell_last_error());
    return exit_status_of(status);
}

enum exit_status fail_out_of_memory(void)
{
    complain("out of memory");
    return STATUS_SYSTEM_FAILED;
}
