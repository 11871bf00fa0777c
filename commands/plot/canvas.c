#include "commands/plot/canvas.h"

#include <pointcell/files.h>

#include <png.h>
#include <stdlib.h>

enum exit_status canvas_create(struct canvas *canvas, int width, int height)
{
    *canvas = (struct canvas){width, height, NULL};
    canvas->pixels = calloc((size_t)width * (size_t)height, sizeof *canvas->pixels);
    if (!canvas->pixels)
        return fail_out_of_memory();
    canvas_fill(canvas, (struct box){0, 0, width, height}, PAPER);
    return STATUS_SUCCESS;
}

static uint8_t mix(uint8_t under, uint8_t over, double share)
{
    return (uint8_t)(under + (over - under) * share + 0.5);
}

void canvas_blend(struct canvas *canvas, int x, int y, struct color color, double share)
{
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
        return;
    struct color *pixel = &canvas->pixels[y * canvas->width + x];
    pixel->red = mix(pixel->red, color.red, share);
    pixel->green = mix(pixel->green, color.green, share);
    pixel->blue = mix(pixel->blue, color.blue, share);
}

void canvas_fill(struct canvas *canvas, struct box box, struct color color)
{
    for (int y = box.top; y < box.top + box.height; y++) {
        for (int x = box.left; x < box.left + box.width; x++)
            canvas_blend(canvas, x, y, color, 1);
    }
}

void canvas_frame(struct canvas *canvas, struct box box, struct color color)
{
    canvas_fill(canvas, (struct box){box.left - 1, box.top - 1, box.width + 2, 1}, color);
    canvas_fill(canvas, (struct box){box.left - 1, box.top + box.height, box.width + 2, 1}, color);
    canvas_fill(canvas, (struct box){box.left - 1, box.top, 1, box.height}, color);
    canvas_fill(canvas, (struct box){box.left + box.width, box.top, 1, box.height}, color);
}

enum exit_status canvas_write_png(const struct canvas *canvas, const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *encoded = malloc(bytes);
    const bool is_encoded =
        encoded && png_image_write_to_memory(&image, encoded, &bytes, 0, canvas->pixels, 0, NULL);
    const enum exit_status status =
        is_encoded ? checked(pcell_bytes_write(path, encoded, bytes)) : fail_out_of_memory();
    free(encoded);
    return status;
}
