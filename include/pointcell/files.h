/* Files of clouds, depth images, arrays and transforms. Numbers in text use a dot in any locale.
 *
 * A file is written under a temporary name and then renamed, so a failure leaves the old one. A
 * device or a pipe is written directly. docs/files.md describes the formats.
 */
#ifndef POINTCELL_FILES_H
#define POINTCELL_FILES_H

#include <pointcell/status.h>
#include <pointcell/vectors.h>

#include <stdbool.h>

/* Every row of a file, non-finite ones too, with its per-point fields. */
typedef struct pcell_cloud pcell_cloud;

/* Reads PLY, PCD, LAS, LAZ, OBJ, XYZ text, .npy, or a .bin of KITTI or 8-D points, recognised by
 * content first and extension second. A large file stays open until the cloud is freed, for the
 * sake of its other fields: it may be replaced or removed meanwhile, but not changed in place. */
PCELL_API pcell_status pcell_cloud_read(const char *path, pcell_cloud **cloud);

/* A pinhole depth camera. The pixel in column u and line v, with the value d, is the point
 * z = d / depth_units_per_metre, x = (u - cx) z / fx, y = (v - cy) z / fy. */
typedef struct pcell_intrinsics {
    size_t size;
    double fx; /* These four are in pixels, and have no default. */
    double fy;
    double cx;
    double cy;
    double depth_units_per_metre; /* Default: 1000, for millimetres. */
} pcell_intrinsics;

PCELL_API void pcell_intrinsics_init(pcell_intrinsics *intrinsics, size_t size);
#define pcell_intrinsics_init(intrinsics)                                                          \
    pcell_intrinsics_init(intrinsics, sizeof(pcell_intrinsics))

/* Reads "fx fy cx cy depth_units_per_metre" or a camera matrix into a struct that has been through
 * its _init call. A file that gives no depth unit leaves that member as it is. */
PCELL_API pcell_status pcell_intrinsics_read(const char *path, pcell_intrinsics *intrinsics);

/* Reads a 16-bit grey PNG into a cloud with a row for each pixel, which is NaN where the depth is
 * 0. `color_path` is a PNG of the same size and any colour type, or NULL. */
PCELL_API pcell_status pcell_cloud_read_depth(const char *depth_path, const char *color_path,
                                              const pcell_intrinsics *intrinsics,
                                              pcell_cloud **cloud);

/* Makes a cloud that holds a copy of `points`, with their colours, and no other field. */
PCELL_API pcell_status pcell_cloud_create(pcell_points points, pcell_cloud **cloud);

PCELL_API void pcell_cloud_free(pcell_cloud *cloud);

/* The positions, valid while the cloud is: float where the file stores binary floats, else
 * double. Other fields lie between the rows, so mind the view's stride. The view has the colours,
 * or without them a scanner's intensity as one channel, and the width of an organised cloud. */
PCELL_API pcell_points pcell_cloud_points(const pcell_cloud *cloud);

/* The normals, as rows of x, y and z. Their count is 0 if the cloud has none. */
PCELL_API pcell_points pcell_cloud_normals(const pcell_cloud *cloud);

/* Red, green and blue: an intensity does not count. */
PCELL_API bool pcell_cloud_has_color(const pcell_cloud *cloud);

/* The per-point fields, positions included, as the file names and orders them. The name of a
 * field past the last is NULL. */
PCELL_API size_t pcell_cloud_field_count(const pcell_cloud *cloud);
PCELL_API const char *pcell_cloud_field_name(const pcell_cloud *cloud, size_t field);

/* What the file holds that the cloud does not, such as "12 faces"; "" if nothing. */
PCELL_API const char *pcell_cloud_left_out(const pcell_cloud *cloud);

/* The file's format, as in "LAS 1.4, point format 6" or "binary PLY"; "" if it came from none. */
PCELL_API const char *pcell_cloud_format(const pcell_cloud *cloud);

/* The coordinate system that the file states, by its name or EPSG code; "" if it states none. */
PCELL_API const char *pcell_cloud_coordinate_system(const pcell_cloud *cloud);

/* The unit of x and y, if the file states one: "m", "ft", "US ft" or "degrees". Otherwise "". */
PCELL_API const char *pcell_cloud_unit(const pcell_cloud *cloud);

typedef struct pcell_write_options {
    size_t size;
    const pcell_transform *transform; /* For positions and normals. Default: NULL. */
    const size_t *rows;               /* Only these, in ascending order. Default: NULL, for all. */
    size_t row_count;
    const char *format; /* An extension, such as "pcd", to go by. Default: NULL, for the path's. */
    bool as_text;       /* ASCII PLY or PCD. Default: false. */
} pcell_write_options;

PCELL_API void pcell_write_options_init(pcell_write_options *options, size_t size);
#define pcell_write_options_init(options)                                                          \
    pcell_write_options_init(options, sizeof(pcell_write_options))

typedef struct pcell_write_report {
    size_t size;
    size_t points;       /* The rows written. */
    char left_out[1024]; /* What the cloud's file held that this one does not; "" if nothing. */
} pcell_write_report;

PCELL_API void pcell_write_report_init(pcell_write_report *report, size_t size);
#define pcell_write_report_init(report) pcell_write_report_init(report, sizeof(pcell_write_report))

/* Writes PLY, PCD, LAS, LAZ, text or .npy, as the name's extension says, with every field that the
 * format can hold. Float positions become double if float is too coarse where a transform puts
 * them. A PCD of doubles is always text. `options` and `report` may be NULL. */
PCELL_API pcell_status pcell_cloud_write(const char *path, const pcell_cloud *cloud,
                                         const pcell_write_options *options,
                                         pcell_write_report *report);

/* Gives the refusal or the report that pcell_cloud_write() would, but creates and changes no file.
 * So it does not tell whether `path` can be written. It may read the cloud's own file again. */
PCELL_API pcell_status pcell_cloud_write_check(const char *path, const pcell_cloud *cloud,
                                               const pcell_write_options *options,
                                               pcell_write_report *report);

/* Rows of numbers of one type: descriptors, points of any dimension, or answers. */
typedef struct pcell_array pcell_array;

/* Reads NumPy's .npy, .fvecs, .bvecs, .ivecs, a table in text (.csv, .tsv, .txt), or the positions
 * in any file that pcell_cloud_read() takes. Numbers keep the file's type; text gives doubles. */
PCELL_API pcell_status pcell_array_read(const char *path, pcell_array **array);

/* Reads one of `parts` runs of the rows, whose lengths differ by at most 1: of n rows, those from
 * n * part / parts up to n * (part + 1) / parts. A binary file with rows of one length is read only
 * in part, text and compressed files are read whole, and a pipe is refused unless `parts` is 1. */
PCELL_API pcell_status pcell_array_read_part(const char *path, size_t part, size_t parts,
                                             pcell_array **array);

/* The rows of the whole file that it came from; its own, if it came from none. */
PCELL_API size_t pcell_array_file_rows(const pcell_array *array);

/* Makes an array that holds a copy of `vectors` as another type. It fails, naming the first, if a
 * number would not keep its value. */
PCELL_API pcell_status pcell_array_convert(pcell_vectors vectors, pcell_type type,
                                           pcell_array **array);

PCELL_API void pcell_array_free(pcell_array *array);

/* Its packed rows, valid while the array is. */
PCELL_API pcell_vectors pcell_array_vectors(const pcell_array *array);

/* Writes the format that the name's extension gives: .npy, .csv, .fvecs, .bvecs or .ivecs. It fails
 * if a number would not keep its value there. */
PCELL_API pcell_status pcell_array_write(const char *path, pcell_vectors vectors);

/* A transform file is four rows of four numbers, source to target, written with 17 digits. */
PCELL_API pcell_status pcell_transform_read(const char *path, pcell_transform *transform);
PCELL_API pcell_status pcell_transform_write(const char *path, const pcell_transform *transform);

/* Writes a file of any other kind, such as a report, with the same care as those above. */
PCELL_API pcell_status pcell_bytes_write(const char *path, const void *data, size_t bytes);

/* For the handler of a signal that ends the process: removes the files that are being written. Only
 * a file system without nameless files, such as NFS, would otherwise keep them. */
PCELL_API void pcell_abandon_writes(void);

#endif
