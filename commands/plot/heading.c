#include "commands/plot/heading.h"

#include "commands/option_values.h"
#include "commands/plot/panel.h"
#include "commands/plot/text.h"

#include <math.h>
#include <string.h>

enum { SWATCH = 16, LONGEST_NAME = 480 };

#define ALERT_COLOR ((struct color){176, 28, 40})

static struct words title_of(const pcell_registration *result)
{
    struct words title = words_of("Registration: %s", pcell_outcome_name(result->outcome));
    for (char *joint = strchr(title.text, '_'); joint; joint = strchr(joint, '_'))
        *joint = ' ';
    for (unsigned i = 0; i < result->weak_direction_count && result->outcome == PCELL_DEGENERATE;
         i++)
        title = words_of("%s%s%s", title.text, i == 0 ? ", weak in " : ", ",
                         result->weak_directions[i].name);
    return title;
}

static struct words with_unit(const struct plot *plot, double length)
{
    const struct words number = words_of_length(length);
    return plot->unit ? words_of("%s %s", number.text, plot->unit) : number;
}

static struct words facts_of(const struct plot *plot)
{
    const pcell_registration_options *options = plot->report->options;
    const pcell_registration *result = &plot->report->result;
    struct words facts = words_of("Method %s, %u iteration%s.", method_word(options),
                                  result->iterations, result->iterations == 1 ? "" : "s");
    if (result->correspondences == 0)
        return facts;
    const double *motion = result->center_motion;
    const double shift = hypot(hypot(motion[0], motion[1]), motion[2]);
    facts = words_of("%s  Shift %s, turn %.3f°", facts.text, with_unit(plot, shift).text,
                     result->rotation_degrees);
    if (options->estimates_scale)
        facts = words_of("%s, scale %.6g", facts.text, result->scale);
    return words_of("%s.  Fitness %.1f%% within %s, RMSE %s.", facts.text, 100 * result->fitness,
                    with_unit(plot, result->max_distance).text, with_unit(plot, result->rmse).text);
}

/* The file's name, with its folder only where that alone tells it from the other's. */
static struct words name_of(const char *path, const char *other_path)
{
    const char *name = strrchr(path, '/');
    const char *other_name = strrchr(other_path, '/');
    const bool needs_folder =
        !name || strcmp(name + 1, other_name ? other_name + 1 : other_path) == 0;
    const char *whole = needs_folder ? path : name + 1;
    const char *shown = whole;
    while (text_width(BODY_STYLE, shown) > LONGEST_NAME || (*shown & 0xC0) == 0x80)
        shown++;
    return words_of("%s%s", shown == whole ? "" : "...", shown);
}

/* Returns the x of the next entry. */
static int draw_legend_entry(struct canvas *canvas, int x, int baseline, struct color color,
                             struct words label)
{
    canvas_fill(canvas, (struct box){x, baseline - SWATCH + 1, SWATCH, SWATCH}, color);
    const double end =
        text_draw(canvas, BODY_STYLE, ANCHOR_START, x + SWATCH + 8, baseline, label.text);
    return (int)end + 2 * SWATCH;
}

void heading_draw(struct canvas *canvas, struct box box, const struct plot *plot)
{
    const struct register_report *report = plot->report;
    struct style title = TITLE_STYLE;
    if (report->result.outcome != PCELL_CONVERGED)
        title.color = ALERT_COLOR;
    text_draw(canvas, title, ANCHOR_START, box.left, box.top + 24, title_of(&report->result).text);
    text_draw(canvas, BODY_STYLE, ANCHOR_START, box.left, box.top + 57, facts_of(plot).text);

    const int baseline = box.top + box.height;
    const struct words source = name_of(report->source_path, report->target_path);
    const struct words target = name_of(report->target_path, report->source_path);
    int x = box.left;
    x = draw_legend_entry(canvas, x, baseline, SOURCE_COLOR, words_of("Source: %s", source.text));
    x = draw_legend_entry(canvas, x, baseline, TARGET_COLOR, words_of("Target: %s", target.text));
    draw_legend_entry(canvas, x, baseline, OVERLAP_COLOR, words_of("Both"));
}
