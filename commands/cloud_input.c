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

struct cloud_files {
    const char *path;
    const char *color_path;
    const pcell_intrinsics *camera; /* NULL unless the file is a depth image. */
};

static enum exit_status read_cloud(const void *ingredients, struct product *product)
{
    const struct cloud_files *files = ingredients;
    pcell_cloud *cloud = NULL;
    RETURN_IF_FAILED(checked(files->camera ? pcell_cloud_read_depth(files->path, files->color_path,
                                                                    files->camera, &cloud)
                                           : pcell_cloud_read(files->path, &cloud)));
    const pcell_points points = pcell_cloud_points(cloud);
    *product = (struct product){cloud, points.count * points.stride};
    return STATUS_SUCCESS;
}

static void discard_cloud(void *cloud)
{
    pcell_cloud_free(cloud);
}

static enum exit_status fetch_cloud(struct work *work, size_t file, const pcell_intrinsics *camera,
                                    pcell_cloud **cloud)
{
    static const struct recipe recipe = {read_cloud, discard_cloud};
    const struct arguments *arguments = work->arguments;
    const struct cloud_files files = {arguments->files[file], arguments->color_paths[file], camera};
    void *thing = NULL;
    RETURN_IF_FAILED(shelf_get(work_shelf(work, file), &recipe, &files, &thing, "%s\n%s",
                               files.color_path ? files.color_path : "",
                               camera ? arguments->intrinsics_path : ""));
    *cloud = thing;
    return STATUS_SUCCESS;
}

/* `camera` is NULL if none was given. */
static enum exit_status read_depth_image(struct work *work, size_t file,
                                         const pcell_intrinsics *camera, pcell_cloud **cloud)
{
    const char *path = work->arguments->files[file];
    if (!camera) {
        complain("%s: a depth image needs --intrinsics FILE, a file that holds "
                 "'fx fy cx cy depth_units_per_metre'",
                 path);
        return STATUS_BAD_INPUT;
    }
    RETURN_IF_FAILED(fetch_cloud(work, file, camera, cloud));
    warn_if_off_centre(path, pcell_cloud_points(*cloud), camera);
    return STATUS_SUCCESS;
}

static enum exit_status read_points(struct work *work, size_t file, pcell_cloud **cloud)
{
    RETURN_IF_FAILED(fetch_cloud(work, file, NULL, cloud));
    const char *color_path = work->arguments->color_paths[file];
    if (!color_path)
        return STATUS_SUCCESS;
    complain("%s: a colour image goes with a depth PNG, and %s is not one", color_path,
             work->arguments->files[file]);
    return STATUS_BAD_INPUT;
}

enum exit_status read_clouds(struct work *work, pcell_cloud *clouds[])
{
    const struct arguments *arguments = work->arguments;
    pcell_intrinsics intrinsics;
    pcell_intrinsics_init(&intrinsics);
    const pcell_intrinsics *camera = arguments->intrinsics_path ? &intrinsics : NULL;
    if (camera)
        RETURN_IF_FAILED(checked(pcell_intrinsics_read(arguments->intrinsics_path, &intrinsics)));

    bool has_image = false;
    for (size_t i = 0; i < arguments->file_count; i++) {
        if (is_depth_image(arguments, i)) {
            has_image = true;
            RETURN_IF_FAILED(read_depth_image(work, i, camera, &clouds[i]));
        } else {
            RETURN_IF_FAILED(read_points(work, i, &clouds[i]));
        }
    }
    if (camera && !has_image)
        warn_user("--intrinsics has no effect without a depth PNG");
    return STATUS_SUCCESS;
}
