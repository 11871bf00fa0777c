#include "formats/listing.h"

#include "formats/span.h"

#include <stdio.h>
#include <string.h>

enum { ITEM_BYTES = 512 };

void listing_add(char *list, size_t capacity, const char *format, va_list arguments)
{
    static const char more[] = ", and more";
    char item[ITEM_BYTES];
    vsnprintf(item, capacity / 2 < sizeof item ? capacity / 2 : sizeof item, format, arguments);

    const size_t used = strlen(list);
    const size_t room = capacity - used;
    const char *comma = used > 0 ? ", " : "";
    if (span_ends_with(span_of(list), more))
        return;
    if (strlen(comma) + strlen(item) + sizeof more <= room)
        snprintf(list + used, room, "%s%s", comma, item);
    else
        memcpy(list + used, more, sizeof more);
}
