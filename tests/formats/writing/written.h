/* Writing a cloud into the scratch folder, and looking at the file. */
#ifndef TESTS_FORMATS_WRITING_WRITTEN_H
#define TESTS_FORMATS_WRITING_WRITTEN_H

#include "tests/formats/samples.h"

/* It lasts until the next write. */
struct written {
    const char *path;
    char *content;
    size_t length;
    pcell_write_report report;
};

/* Frees the cloud. The size of `options` need not be set. */
const struct written *write_as(const char *name, pcell_cloud *cloud, pcell_write_options options);

#define PLAINLY ((pcell_write_options){0})
#define AS_TEXT ((pcell_write_options){.as_text = true})

/* Reads the cloud that a file of this name and content holds. */
pcell_cloud *cloud_of(const char *name, const char *text);

void assert_has(const char *text, const char *words);

#endif
