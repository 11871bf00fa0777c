#include "formats/formats.h"

bool obj_recognise(struct span head)
{
    (void)head;
    return false;
}

pcell_status obj_read(struct input *input, pcell_cloud *cloud)
{
    (void)cloud;
    return FAIL_IN_FILE(input, "OBJ files are not supported");
}
