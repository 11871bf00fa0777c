/* What each format gives the table in choice.c.
 *
 * A recogniser sees the first bytes of a file. A reader gets the input at its start and an empty
 * cloud or array, which the caller frees after a failure. A writer of arrays gets a checked view.
 */
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "formats/array.h"
#include "formats/cloud.h"
#include "formats/export.h"
#include "formats/output.h"

bool ply_recognise(struct span head);
pcell_status ply_read(struct input *input, pcell_cloud *cloud);
pcell_status ply_write(struct output *output, const struct export_job *job);

bool pcd_recognise(struct span head);
pcell_status pcd_read(struct input *input, pcell_cloud *cloud);
pcell_status pcd_write(struct output *output, const struct export_job *job);

/* It reads LAZ too. */
pcell_status las_read(struct input *input, pcell_cloud *cloud);
pcell_status las_write(struct output *output, const struct export_job *job);
pcell_status laz_write(struct output *output, const struct export_job *job);

bool obj_recognise(struct span head);
pcell_status obj_read(struct input *input, pcell_cloud *cloud);

pcell_status xyz_read(struct input *input, pcell_cloud *cloud);
pcell_status xyz_write(struct output *output, const struct export_job *job);
pcell_status pts_write(struct output *output, const struct export_job *job);
pcell_status csv_cloud_write(struct output *output, const struct export_job *job);
pcell_status tsv_write(struct output *output, const struct export_job *job);

/* Whether text starts with a header that names x, y and z. It takes an input_preview(). */
bool xyz_has_header(struct input preview);

pcell_status bin_read(struct input *input, pcell_cloud *cloud);

#define NPY_MAGIC "\x93NUMPY"
pcell_status npy_cloud_read(struct input *input, pcell_cloud *cloud);
pcell_status npy_cloud_write(struct output *output, const struct export_job *job);
pcell_status npy_read(struct input *input, pcell_array *array);
pcell_status npy_write(struct output *output, pcell_vectors vectors);

pcell_status fvecs_read(struct input *input, pcell_array *array);
pcell_status bvecs_read(struct input *input, pcell_array *array);
pcell_status ivecs_read(struct input *input, pcell_array *array);
pcell_status fvecs_write(struct output *output, pcell_vectors vectors);
pcell_status bvecs_write(struct output *output, pcell_vectors vectors);
pcell_status ivecs_write(struct output *output, pcell_vectors vectors);

pcell_status table_read(struct input *input, pcell_array *array);
pcell_status csv_write(struct output *output, pcell_vectors vectors);

#endif
