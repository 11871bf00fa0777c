/* Exit statuses, and what a command says beside its report. */
#ifndef COMMANDS_MESSAGES_H
#define COMMANDS_MESSAGES_H

#include <pointcell/status.h>

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_NOT_CONVERGED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_SYSTEM_FAILED = 3
};

enum { LONGEST_MESSAGE_TEXT = 8192 };

struct voice {
    void (*complain)(void *context, const char *text);
    void (*warn)(void *context, const char *text);
    void (*end_progress)(void); /* After each of the library's calls. May be NULL. */
    void *context;
};

/* Chooses where this thread's messages go, and returns the earlier choice. NULL drops them. */
const struct voice *speak_through(const struct voice *voice);

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum exit_status exit_status_of(pcell_status status);

/* The same, with a complaint if the call has failed. */
enum exit_status checked(pcell_status status);

/* The same, for a call whose message cannot name the file that its data came from. */
enum exit_status checked_for(const char *path, pcell_status status);

enum exit_status fail_out_of_memory(void);

static inline enum exit_status worse_of(enum exit_status first, enum exit_status second)
{
    return first > second ? first : second;
}

/* Passes a failure up. Only for functions that hold nothing to release. */
#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        const enum exit_status step_status = (call);                                               \
        if (step_status != STATUS_SUCCESS)                                                         \
            return step_status;                                                                    \
    } while (0)

#endif
