#include "compat/lease.h"

static pcell_lease *_Atomic chosen;

void pcell_cv_use_lease(pcell_lease *lease)
{
    chosen = lease;
}

pcell_lease *chosen_lease(void)
{
    return chosen;
}
