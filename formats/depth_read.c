/* From a depth image, and perhaps a colour image, to a cloud with a row for each pixel. */
#include "formats/cloud.h"
#include "formats/image.h"
#include "formats/text/intrinsics.h"
#include "support/float_mode.h"
#include "support/memory.h"
#include "support/sized.h"

#include <math.h>
#include <string.h>

static pcell_status check_depth(const struct image *depth)
{
    if (!depth->is_grey)
        return FAIL_IN_FILE(&depth->input, "it is a colour image, but depth must be 16-bit grey");
    if (depth->bits != 16)
        return FAIL_IN_FILE(&depth->input,
                            "it is %u-bit grey, but depth must be 16-bit grey: this may be a "
                            "preview of the depth",
                            depth->bits);
    return PCELL_OK;
}

static void back_project(pcell_cloud *cloud, const struct image *depth,
                         const pcell_intrinsics *camera)
{
    const float_mode saved = float_mode_enter();
    const uint16_t *sample = (const uint16_t *)depth->samples;
    char *record = cloud->records;
    for (size_t v = 0; v < depth->height; v++) {
        for (size_t u = 0; u < depth->width; u++, sample++, record += cloud->record_bytes) {
            const double z = *sample > 0 ? *sample / camera->depth_units_per_metre : NAN;
            const float position[3] = {(float)(((double)u - camera->cx) * z / camera->fx),
                                       (float)(((double)v - camera->cy) * z / camera->fy),
                                       (float)z};
            memcpy(record, position, sizeof position);
        }
    }
    float_mode_leave(saved);
}

/* `color` may be NULL. */
static pcell_status make_cloud(pcell_cloud *cloud, const struct image *depth,
                               const struct image *color, const pcell_intrinsics *camera)
{
    TRY(columns_add_triple(&cloud->columns, ROLE_POSITION, PCELL_FLOAT32));
    if (color)
        TRY(columns_add_triple(&cloud->columns, ROLE_COLOR, color->type));
    cloud_lay_out(cloud, false);
    TRY(cloud_reserve(cloud, depth->width * depth->height));
    cloud->count = depth->width * depth->height;
    cloud->width = depth->width;
    back_project(cloud, depth, camera);
    if (color) {
        const size_t stride = 3 * pcell_type_bytes(color->type);
        cloud_fill_colors(cloud, (pcell_colors){color->samples, stride, color->type, 3});
    }
    return PCELL_OK;
}

static pcell_status decode_color(struct image *color, const struct image *depth)
{
    if (color->width != depth->width || color->height != depth->height)
        return FAIL_IN_FILE(&color->input,
                            "it has %zu x %zu pixels, but the depth image %s has %zu x %zu: the "
                            "colours must be aligned to the depth, pixel for pixel",
                            color->width, color->height, depth->input.path, depth->width,
                            depth->height);
    return image_decode(color, 3);
}

static pcell_status read_frame(pcell_cloud *cloud, struct image *depth, const char *color_path,
                               const pcell_intrinsics *camera)
{
    TRY(check_depth(depth));
    TRY(image_decode(depth, 1));
    if (!color_path)
        return make_cloud(cloud, depth, NULL, camera);

    struct image color;
    pcell_status status = image_open(&color, color_path);
    if (status == PCELL_OK)
        status = decode_color(&color, depth);
    if (status == PCELL_OK)
        status = make_cloud(cloud, depth, &color, camera);
    image_close(&color);
    return status;
}

pcell_status pcell_cloud_read_depth(const char *depth_path, const char *color_path,
                                    const pcell_intrinsics *intrinsics, pcell_cloud **cloud)
{
    if (cloud)
        *cloud = NULL;
    if (!depth_path || !intrinsics || !cloud)
        return FAIL(PCELL_ERROR_ARGUMENT,
                    "pcell_cloud_read_depth: the depth path, the intrinsics or the cloud is NULL");
    pcell_intrinsics camera;
    pcell_intrinsics_init(&camera);
    TRY(sized_read(intrinsics, &camera, sizeof camera, "pcell_intrinsics"));
    if (intrinsics_fault(&camera))
        return FAIL(PCELL_ERROR_ARGUMENT, "intrinsics: %s", intrinsics_fault(&camera));
    *cloud = memory_zeroed(1, sizeof **cloud);
    if (!*cloud)
        return PCELL_ERROR_MEMORY;

    struct image depth;
    pcell_status status = image_open(&depth, depth_path);
    if (status == PCELL_OK)
        status = read_frame(*cloud, &depth, color_path, &camera);
    image_close(&depth);
    return cloud_hand_over(status, cloud);
}
