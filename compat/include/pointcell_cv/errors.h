/* Errors, by OpenCV's old convention. A call that fails sets its thread's status, calls the handler
 * if there is one, and returns. Nothing is printed or thrown, and nothing aborts. */
#ifndef POINTCELL_CV_ERRORS_H
#define POINTCELL_CV_ERRORS_H

#include <opencv2/core/types_c.h>

typedef int CVStatus;

enum {
    CV_StsOk = 0,
    CV_StsBackTrace = -1,
    CV_StsError = -2,
    CV_StsInternal = -3,
    CV_StsNoMem = -4,
    CV_StsBadArg = -5,
    CV_StsBadFunc = -6,
    CV_StsNoConv = -7,
    CV_StsAutoTrace = -8,
    CV_HeaderIsNull = -9,
    CV_BadImageSize = -10,
    CV_BadDataPtr = -12,
    CV_BadStep = -13,
    CV_BadNumChannels = -15,
    CV_BadDepth = -17,
    CV_BadOrder = -19,
    CV_BadOrigin = -20,
    CV_BadAlign = -21,
    CV_BadCOI = -24,
    CV_BadROISize = -25,
    CV_StsNullPtr = -27,
    CV_StsVecLengthErr = -28,
    CV_StsBadSize = -201,
    CV_StsDivByZero = -202,
    CV_StsInplaceNotSupported = -203,
    CV_StsObjectNotFound = -204,
    CV_StsUnmatchedFormats = -205,
    CV_StsBadFlag = -206,
    CV_StsBadPoint = -207,
    CV_StsBadMask = -208,
    CV_StsUnmatchedSizes = -209,
    CV_StsUnsupportedFormat = -210,
    CV_StsOutOfRange = -211,
    CV_StsParseError = -212,
    CV_StsNotImplemented = -213,
    CV_StsBadMemBlock = -214,
    CV_StsAssert = -215
};

/* The status of this thread's latest failure. It stays until cvSetErrStatus(CV_StsOk). */
CVAPI(int) cvGetErrStatus(void);
CVAPI(void) cvSetErrStatus(int status);

/* Describes that failure. Any pointer may be NULL. The texts last until the thread's next one. */
CVAPI(int) cvGetErrInfo(const char **status_text, const char **cause, const char **file, int *line);

CVAPI(const char *) cvErrorStr(int status);

/* Reports a failure of the caller's own. */
CVAPI(void)
cvError(int status, const char *function, const char *cause, const char *file, int line);

/* What a handler returns is ignored. */
typedef int (*CvErrorCallback)(int status, const char *function, const char *cause,
                               const char *file, int line, void *user_data);

/* Sets the handler of all threads, or removes it with NULL, and returns the one before. */
CVAPI(CvErrorCallback)
cvRedirectError(CvErrorCallback handler, void *user_data CV_DEFAULT(NULL),
                void **previous_user_data CV_DEFAULT(NULL));

/* Two ready handlers: one prints to standard error, and one does nothing. */
CVAPI(int)
cvStdErrReport(int status, const char *function, const char *cause, const char *file, int line,
               void *user_data);
CVAPI(int)
cvNulDevReport(int status, const char *function, const char *cause, const char *file, int line,
               void *user_data);

#define CV_ErrModeLeaf 0   /* The default. Here it is the same as the next. */
#define CV_ErrModeParent 1 /* Call the handler. */
#define CV_ErrModeSilent 2 /* Only set the status. */

/* This thread's mode. Setting it returns the one before. */
CVAPI(int) cvGetErrMode(void);
CVAPI(int) cvSetErrMode(int mode);

#endif
