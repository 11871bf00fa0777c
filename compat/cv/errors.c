/* The old error convention. OpenCV has these functions too, so where it is loaded it hears of each
 * handler, and gets the errors of a program that was built for it. */
#include "compat/cv/originals.h"

#include <pthread.h>
#include <stdio.h>

struct handler {
    CvErrorCallback call;
    void *user_data;
};

static pthread_mutex_t handler_mutex = PTHREAD_MUTEX_INITIALIZER;
static struct handler current_handler;

static _Thread_local int thread_mode = CV_ErrModeLeaf;
static _Thread_local struct {
    CVStatus status;
    char cause[CAUSE_BYTES];
    char file[CAUSE_BYTES];
    int line;
} latest;

int cvGetErrStatus(void)
{
    return latest.status;
}

void cvSetErrStatus(int status)
{
    latest.status = status;
}

int cvGetErrInfo(const char **status_text, const char **cause, const char **file, int *line)
{
    const int has_failed = latest.status != CV_StsOk;
    if (status_text)
        *status_text = cvErrorStr(latest.status);
    if (cause)
        *cause = has_failed ? latest.cause : NULL;
    if (file)
        *file = has_failed ? latest.file : NULL;
    if (line)
        *line = has_failed ? latest.line : -1;
    return latest.status;
}

int cvGetErrMode(void)
{
    return thread_mode;
}

int cvSetErrMode(int mode)
{
    const int previous = thread_mode;
    thread_mode = mode;
    return previous;
}

static const struct {
    CVStatus status;
    const char *text;
} status_texts[] = {
    {CV_StsOk, "No error"},
    {CV_StsBackTrace, "Backtrace"},
    {CV_StsError, "Failure"},
    {CV_StsInternal, "Internal error"},
    {CV_StsNoMem, "Out of memory"},
    {CV_StsBadArg, "Bad argument"},
    {CV_StsBadFunc, "Bad function"},
    {CV_StsNoConv, "No convergence"},
    {CV_StsAutoTrace, "Trace"},
    {CV_HeaderIsNull, "Null header"},
    {CV_BadImageSize, "Bad image size"},
    {CV_BadDataPtr, "Bad data pointer"},
    {CV_BadStep, "Bad row step"},
    {CV_BadNumChannels, "Bad number of channels"},
    {CV_BadDepth, "Bad depth"},
    {CV_BadOrder, "Bad order of channels"},
    {CV_BadOrigin, "Bad origin"},
    {CV_BadAlign, "Bad alignment"},
    {CV_BadCOI, "Bad channel of interest"},
    {CV_BadROISize, "Bad region of interest"},
    {CV_StsNullPtr, "Null pointer"},
    {CV_StsVecLengthErr, "Bad vector length"},
    {CV_StsBadSize, "Bad size"},
    {CV_StsDivByZero, "Division by zero"},
    {CV_StsInplaceNotSupported, "Not possible in place"},
    {CV_StsObjectNotFound, "Not found"},
    {CV_StsUnmatchedFormats, "Types differ"},
    {CV_StsBadFlag, "Bad flag"},
    {CV_StsBadPoint, "Bad point"},
    {CV_StsBadMask, "Bad mask"},
    {CV_StsUnmatchedSizes, "Sizes differ"},
    {CV_StsUnsupportedFormat, "Unsupported format"},
    {CV_StsOutOfRange, "Out of range"},
    {CV_StsParseError, "Cannot be parsed"},
    {CV_StsNotImplemented, "Not implemented"},
    {CV_StsBadMemBlock, "Damaged memory block"},
    {CV_StsAssert, "Assertion failed"},
};

const char *cvErrorStr(int status)
{
    any_function *original = original_of(__func__);
    if (original)
        return AS(cvErrorStr, original)(status);
    for (size_t i = 0; i < sizeof status_texts / sizeof status_texts[0]; i++)
        if (status_texts[i].status == status)
            return status_texts[i].text;
    return "Unknown status";
}

CvErrorCallback cvRedirectError(CvErrorCallback handler, void *user_data, void **previous_user_data)
{
    pthread_mutex_lock(&handler_mutex);
    const struct handler previous = current_handler;
    current_handler = (struct handler){handler, user_data};
    pthread_mutex_unlock(&handler_mutex);

    any_function *original = original_of(__func__);
    if (original)
        return AS(cvRedirectError, original)(handler, user_data, previous_user_data);
    if (previous_user_data)
        *previous_user_data = previous.user_data;
    return previous.call;
}

/* The text may be the one that is kept already, from cvGetErrInfo(). */
static void keep_text(char kept[CAUSE_BYTES], const char *text)
{
    const size_t length = strnlen(text ? text : "", CAUSE_BYTES - 1);
    memmove(kept, text ? text : "", length);
    kept[length] = '\0';
}

void failure_raise(CVStatus status, const char *function, const char *cause, const char *file,
                   int line)
{
    latest.status = status;
    latest.line = line;
    keep_text(latest.cause, cause);
    keep_text(latest.file, file);

    pthread_mutex_lock(&handler_mutex);
    const struct handler handler = current_handler;
    pthread_mutex_unlock(&handler_mutex);
    if (handler.call && status != CV_StsOk && thread_mode != CV_ErrModeSilent)
        handler.call(status, function, latest.cause, latest.file, line, handler.user_data);
}

void cvError(int status, const char *function, const char *cause, const char *file, int line)
{
    any_function *original = is_preloaded() ? original_of(__func__) : NULL;
    if (original)
        AS(cvError, original)(status, function, cause, file, line);
    else
        failure_raise(status, function, cause, file, line);
}

int cvStdErrReport(int status, const char *function, const char *cause, const char *file, int line,
                   void *user_data)
{
    (void)file, (void)line, (void)user_data;
    fprintf(stderr, "%s: %s (%s)\n", function ? function : "error", cause, cvErrorStr(status));
    return 0;
}

int cvNulDevReport(int status, const char *function, const char *cause, const char *file, int line,
                   void *user_data)
{
    (void)status, (void)function, (void)cause, (void)file, (void)line, (void)user_data;
    return 0;
}
