/* The table of formats, and the choice among them. */
#ifndef FORMATS_CHOICE_H
#define FORMATS_CHOICE_H

#include "formats/formats.h"

enum { MOST_EXTENSIONS = 5 };

#define CLOUD_FORMATS "PLY, PCD, LAS, LAZ, OBJ, XYZ text, .npy and KITTI or 8-D .bin"

struct format {
    const char *name;
    const char *extensions[MOST_EXTENSIONS];
    const char *magic; /* What its files start with, where that is enough to know them. */
    bool (*recognise)(struct span head);
    pcell_status (*read)(struct input *input, pcell_cloud *cloud);
    pcell_status (*write)(struct output *output, const struct export_job *job);
    pcell_status (*read_array)(struct input *input, pcell_array *array);
    pcell_status (*write_array)(struct output *output, pcell_vectors vectors);
};

/* NULL if no format has it. */
const struct format *format_by_extension(const char *path);

/* Goes by content first, and takes what is unknown for text. `readable` lists the formats for a
 * message. */
pcell_status format_of_input(struct input *input, const char *readable,
                             const struct format **found);

#endif
