#include "commands/messages.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local const struct voice *own_voice;

const struct voice *speak_through(const struct voice *voice)
{
    const struct voice *earlier = own_voice;
    own_voice = voice;
    return earlier;
}

static void say(void (*through)(void *, const char *), const char *format, va_list values)
{
    char text[LONGEST_MESSAGE_TEXT];
    vsnprintf(text, sizeof text, format, values);
    through(own_voice->context, text);
}

void complain(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (own_voice)
        say(own_voice->complain, format, values);
    va_end(values);
}

void warn_user(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    if (own_voice)
        say(own_voice->warn, format, values);
    va_end(values);
}

enum exit_status exit_status_of(pcell_status status)
{
    if (status == PCELL_OK)
        return STATUS_SUCCESS;
    if (status == PCELL_ERROR_ARGUMENT || status == PCELL_ERROR_FILE)
        return STATUS_BAD_INPUT;
    return STATUS_SYSTEM_FAILED;
}

enum exit_status checked(pcell_status status)
{
    if (own_voice && own_voice->end_progress)
        own_voice->end_progress();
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
