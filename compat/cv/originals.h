/* Passing a call on to an OpenCV that is loaded too. */
#ifndef COMPAT_CV_ORIGINALS_H
#define COMPAT_CV_ORIGINALS_H

#include "compat/cv/failure.h"

#include <stdbool.h>

/* A function of any type, which AS() turns back into its own. */
typedef void any_function(void);

#define AS(name, function) ((__typeof__(name) *)(function))

bool is_preloaded(void);

/* OpenCV's function of this name, or NULL. */
any_function *original_of(const char *function);

/* Ends an entry point that OpenCV has too. It gives OpenCV's function if that should take the call.
 * Otherwise it reports any failure, and gives NULL. */
any_function *report_or_pass_on(CVStatus status, const char *function);

#endif
