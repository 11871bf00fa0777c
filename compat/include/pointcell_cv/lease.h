/* Choosing the workers. No program needs to. */
#ifndef POINTCELL_CV_LEASE_H
#define POINTCELL_CV_LEASE_H

#include <pointcell/workers.h>

/* Makes every later call into this library, from any thread, run on `lease`, which must outlast
 * them. NULL, as at the start, stands for the default lease. */
PCELL_API void pcell_cv_use_lease(pcell_lease *lease);

#endif
