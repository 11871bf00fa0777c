#include "commands/plot/histogram.h"

#include "commands/plot/axes.h"

#include <math.h>
#include <string.h>

enum { MOST_BARS = 125, FEWEST_BARS = 25, PAIRS_PER_BAR = 20 };

#define BAR_COLOR ((struct color){132, 130, 150})

/* The axis ends at this multiple of the 95th percentile, lest a long tail squeeze the rest. */
static const double REACH = 1.5;

struct summary {
    size_t count;
    double root_mean_square;
    double median;
    double most; /* The 95th percentile. */
    double bar_width;
    int bars;
    size_t heights[MOST_BARS + 1];
    size_t beyond;
};

/* False for a row with no partner. */
static bool residual_at(struct pair_list pairs, size_t row, float *residual)
{
    *residual = fabsf(pairs.items[row].residual);
    return pairs.items[row].target_row >= 0 && isfinite(*residual);
}

/* Floats with no sign sort as their bits do, so the one of a rank is found a byte at a time. */
static double quantile(struct pair_list pairs, size_t count, double share)
{
    size_t rank = (size_t)(share * (double)(count - 1) + 0.5);
    uint32_t found = 0;
    float residual = 0;
    for (int shift = 24; shift >= 0; shift -= 8) {
        size_t tally[256] = {0};
        for (size_t row = 0; row < pairs.count; row++) {
            uint32_t bits = 0;
            const bool is_paired = residual_at(pairs, row, &residual);
            memcpy(&bits, &residual, sizeof bits);
            tally[bits >> shift & 0xFF] += is_paired && (bits ^ found) >> shift <= 0xFF;
        }
        uint32_t byte = 0;
        while (byte < 0xFF && rank >= tally[byte])
            rank -= tally[byte++];
        found |= byte << shift;
    }
    memcpy(&residual, &found, sizeof residual);
    return residual;
}

static void count_bars(struct pair_list pairs, struct summary *summary)
{
    const double bars = fmin(fmax((double)summary->count / PAIRS_PER_BAR, FEWEST_BARS), MOST_BARS);
    const double range = summary->most > 0 ? REACH * summary->most : 1;
    summary->bar_width = round_length(range / bars);
    summary->bars = (int)(range / summary->bar_width) + 1;
    float residual = 0;
    for (size_t row = 0; row < pairs.count; row++) {
        if (!residual_at(pairs, row, &residual))
            continue;
        const double bar = residual / summary->bar_width;
        if (bar < summary->bars)
            summary->heights[(int)bar]++;
        else
            summary->beyond++;
    }
}

static struct summary summarise(struct pair_list pairs)
{
    struct summary summary = {0};
    double squares = 0;
    float residual = 0;
    for (size_t row = 0; row < pairs.count; row++) {
        if (residual_at(pairs, row, &residual)) {
            squares += (double)residual * residual;
            summary.count++;
        }
    }
    if (summary.count > 0) {
        summary.root_mean_square = sqrt(squares / (double)summary.count);
        summary.median = quantile(pairs, summary.count, 0.5);
        summary.most = quantile(pairs, summary.count, 0.95);
        count_bars(pairs, &summary);
    }
    return summary;
}

static void draw_bars(struct canvas *canvas, struct box box, const struct summary *summary,
                      double top)
{
    for (int bar = 0; bar < summary->bars; bar++) {
        const int left = box.width * bar / summary->bars;
        const int right = box.width * (bar + 1) / summary->bars;
        const int height = (int)ceil((double)summary->heights[bar] / top * box.height);
        const struct box filled = {box.left + left + 1, box.top + box.height - height,
                                   right - left - 1, height};
        canvas_fill(canvas, filled, BAR_COLOR);
    }
}

/* A dashed line at a share of the width, with a label on the side that has room for it. */
static void draw_marker(struct canvas *canvas, struct box box, double share, int baseline,
                        struct words label)
{
    const int x = box.left + (int)(share * box.width);
    for (int y = box.top; y + 6 <= box.top + box.height; y += 10)
        canvas_fill(canvas, (struct box){x - 1, y, 2, 6}, INK);
    const int width = (int)text_width(BODY_STYLE, label.text);
    const int left = x + width + 16 < box.left + box.width ? x + 9 : x - width - 7;
    canvas_fill(canvas, (struct box){left - 3, baseline - 18, width + 4, 23}, PAPER);
    text_draw(canvas, BODY_STYLE, ANCHOR_START, left, baseline, label.text);
}

static void draw_chart(struct canvas *canvas, struct box box, const struct summary *summary,
                       const char *unit)
{
    double top = 0;
    for (int bar = 0; bar < summary->bars; bar++)
        top = fmax(top, 1.1 * (double)summary->heights[bar]);
    const double range = summary->bars * summary->bar_width;
    const struct words name =
        words_of("distance from the target's surface (%s)", unit ? unit : "in the clouds' unit");
    axes_draw(canvas, box, (struct axis){0, range, name.text, false},
              (struct axis){0, top, "points", true});
    draw_bars(canvas, box, summary, top);
    draw_marker(canvas, box, summary->most / range, box.top + 52,
                words_of("95%% within %s", words_of_length(summary->most).text));
    draw_marker(canvas, box, summary->median / range, box.top + 24,
                words_of("median %s", words_of_length(summary->median).text));
}

void histogram_draw(struct canvas *canvas, struct box box, struct pair_list pairs, const char *unit)
{
    const struct summary summary = summarise(pairs);
    const int baseline = box.top - 14;
    text_draw(canvas, HEADING_STYLE, ANCHOR_START, box.left, baseline, "Residuals after");
    if (summary.count == 0) {
        canvas_frame(canvas, box, RULE);
        text_draw(canvas, BODY_STYLE, ANCHOR_MIDDLE, box.left + box.width / 2.0,
                  box.top + box.height / 2, "No source point has a target point near it.");
        return;
    }
    draw_chart(canvas, box, &summary, unit);
    const struct words note =
        words_of("%zu pairs, %zu of them beyond the axis. RMS residual %s", summary.count,
                 summary.beyond, words_of_length(summary.root_mean_square).text);
    text_draw(canvas, LABEL_STYLE, ANCHOR_END, box.left + box.width, baseline, note.text);
}
