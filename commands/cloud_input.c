#include "commands/cloud_input.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A principal point lies within this share of the image's size from its middle. */
static const double USUAL_DECENTRING = 0.2;

static bool starts_as_png(const char *path)
{
    static const char magic[] = "\x89PNG";
    char head[sizeof magic] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool is_png = fgets(head, sizeof head, file) && strcmp(head, magic) == 0;
    fclose(file);
    return is_png;
}

bool is_depth_image(const struct arguments *arguments, size_t file)
{
    const char *path = arguments->files[file];
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    /* A look into a pipe would use up its first bytes. */
    if (!S_ISREG(status.st_mode))
        return arguments->intrinsics_path != NULL;
    return starts_as_png(path);
}

/* Numbers in another order, or for another resolution, give a cloud that is skewed but plausible.
 */
static void warn_if_off_centre(const char *path, pcell_points points,
                               const pcell_intrinsics *camera)
{
    const size_t height = points.count / points.width;
    if (fabs(camera->cx / (double)points.width - 0.5) > USUAL_DECENTRING ||
        fabs(camera->cy / (double)height - 0.5) > USUAL_DECENTRING)
        warn_user("%s has %zu x %zu pixels, but the intrinsics put its centre at (%g, %g); check "
                  "that they are fx fy cx cy, for this size of image",
                  path, points.width, height, camera->cx, camera->cy);
}

/* `camera` is NULL if none was given. */
static enum exit_status read_depth_image(const char *path, const char *color_path,
                                         const pcell_intrinsics *camera, pcell_cloud **cloud)
{
    if (!camera) {
        complain("%s: a depth image needs --intrinsics FILE, a file that holds "
                 "'fx fy cx cy depth_units_per_metre'",
                 path);
        return STATUS_BAD_INPUT;
    }
    RETURN_IF_FAILED(checked(pcell_cloud_read_depth(path, color_path, camera, cloud)));
    warn_if_off_centre(path, pcell_cloud_points(*cloud), camera);
    return STATUS_SUCCESS;
}

static enum exit_status read_points(const char *path, const char *color_path, pcell_cloud **cloud)
{
    RETURN_IF_FAILED(checked(pcell_cloud_read(path, cloud)));
    if (!color_path)
        return STATUS_SUCCESS;
    complain("%s: a colour image goes with a depth PNG, and %s is not one", color_path, path);
    return STATUS_BAD_INPUT;
}

enum exit_status read_clouds(const struct arguments *arguments, pcell_cloud *clouds[])
{
    pcell_intrinsics intrinsics;
    pcell_intrinsics_init(&intrinsics);
    const pcell_intrinsics *camera = arguments->intrinsics_path ? &intrinsics : NULL;
    if (camera)
        RETURN_IF_FAILED(checked(pcell_intrinsics_read(arguments->intrinsics_path, &intrinsics)));

    bool has_image = false;
    for (size_t i = 0; i < arguments->file_count; i++) {
        const char *path = arguments->files[i];
        const char *color_path = arguments->color_paths[i];
        if (is_depth_image(arguments, i)) {
            has_image = true;
            RETURN_IF_FAILED(read_depth_image(path, color_path, camera, &clouds[i]));
        } else {
            RETURN_IF_FAILED(read_points(path, color_path, &clouds[i]));
        }
    }
    if (camera && !has_image)
        warn_user("--intrinsics has no effect without a depth PNG");
    return STATUS_SUCCESS;
}
