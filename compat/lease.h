#ifndef COMPAT_LEASE_H
#define COMPAT_LEASE_H

#include <pointcell_cv/lease.h>

/* The lease for every call into libpointcell. */
pcell_lease *chosen_lease(void);

#endif
