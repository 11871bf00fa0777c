/* Exit statuses, and what is said on standard error. */
#ifndef COMMANDS_MESSAGES_H
#define COMMANDS_MESSAGES_H

#include <pointcell/status.h>

enum exit_status {
    STATUS_SUCCESS = 0,
    STATUS_NOT_CONVERGED = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_SYSTEM_FAILED = 3
};

void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void warn_user(const char *format, ...) __attribute__((format(printf, 1, 2)));
void silence_warnings(void);

/* The exit status for a library call's status. A failure's message is printed. */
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
