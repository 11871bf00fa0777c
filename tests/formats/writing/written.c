#include "tests/formats/writing/written.h"

#include <stdlib.h>

const struct written *write_as(const char *name, pcell_cloud *cloud, pcell_write_options options)
{
    static struct written written;
    free(written.content);
    written = (struct written){.path = scratch_path(name)};
    options.size = sizeof options;
    pcell_write_report_init(&written.report);
    assert_ok(pcell_cloud_write(written.path, cloud, &options, &written.report));
    pcell_cloud_free(cloud);
    written.content = load_file(written.path, &written.length);
    return &written;
}

pcell_cloud *cloud_of(const char *name, const char *text)
{
    return read_cloud(save_text(name, text));
}

void assert_has(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "'%s' is not in:\n%.1000s", words, text);
}
