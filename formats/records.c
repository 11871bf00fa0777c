#include "formats/records.h"

#include <sys/param.h>

pcell_status records_visit(const pcell_cloud *cloud, record_visitor *visit, void *context)
{
    const size_t most = RECORD_BATCH_BYTES / cloud->record_bytes + 1;
    for (size_t first = 0; first < cloud->count; first += most) {
        const struct record_batch batch = {cloud->records + first * cloud->record_bytes,
                                           cloud->record_bytes, first,
                                           MIN(most, cloud->count - first)};
        TRY(visit(context, &batch));
    }
    return PCELL_OK;
}
