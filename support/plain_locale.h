/* Numbers are printed with a decimal point, whatever the caller's locale. Only the calling thread
 * is affected. */
#ifndef SUPPORT_PLAIN_LOCALE_H
#define SUPPORT_PLAIN_LOCALE_H

#include <locale.h>

/* Returns the thread's own locale, or 0 with errno set. */
static inline locale_t plain_locale_enter(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

static inline void plain_locale_leave(locale_t own)
{
    freelocale(uselocale(own));
}

#endif
