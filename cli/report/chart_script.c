/* The gnuplot script that draws a chart. */
#include "chart.h"
#include "gnuplot.h"
#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* In pixels. */
enum { WIDTH = 520, PLOT_HEIGHT = 230, BAR_HEIGHT = 24, LINE_HEIGHT = 18, AXIS_HEIGHT = 62 };
enum { MOST_HEADING_LINES = 7 };
static const double LETTER_WIDTH = 7.2;

/* The first seven are Okabe and Ito's, which colour-blind eyes tell apart. */
static const char *const colours[] = {"#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00",
                                      "#56b4e9", "#222222", "#808080", "#7b3294", "#8c6d31",
                                      "#1b4f72", "#b2182b", "#6b7a00", "#5e3c99", "#007c80",
                                      "#a6611a", "#c51b7d", "#4d4d4d"};
/* These tell curves apart in grey. There are 12 and 5, so 60 curves have a pair each. */
static const int point_types[] = {7, 5, 9, 13, 11, 6, 4, 8, 12, 10, 15, 14};
static const char *const dashes[] = {"solid", "(10,6)", "(3,5)", "(14,5,3,5)", "(20,7)"};

static const char *colour_of(const ptc_curve *curve) {
    return colours[(size_t)curve->colour % PTC_LENGTH(colours)];
}

static int by_x(const void *first, const void *second) {
    const ptc_chart_point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->high > b->high) - (a->high < b->high);
}

/* On a logarithmic axis, 0 lies one step below 1. */
static double place_of(const ptc_chart *chart, double x) {
    return chart->x.scale <= PTC_SCALE_COUNT ? x : log2(fmax(x, 0.5));
}

static void write_x_axis(FILE *script, const ptc_chart *chart) {
    const double first = place_of(chart, chart->points[0].x);
    const double last = place_of(chart, chart->points[chart->point_count - 1].x);
    const double margin =
        fmax(chart->x.scale == PTC_SCALE_PLAIN && last > first ? 0 : 0.2, (last - first) / 20);
    fprintf(script, "set xrange [%.9g:%.9g]\n", first - margin, last + margin);
    if (chart->x.scale <= PTC_SCALE_COUNT) {
        fputs(chart->x.scale == PTC_SCALE_COUNT && last - first <= 12 ? "set xtics 1\n" : "",
              script);
        return;
    }
    const bool in_bytes = chart->x.scale == PTC_SCALE_BYTES;
    fputs("set xtics (", script);
    double labelled = -INFINITY;
    for (int64_t i = 0; i < chart->point_count; i++) {
        const double x = chart->points[i].x, place = place_of(chart, x);
        if (place > labelled + (last - first) / (in_bytes ? 6.5 : 9)) {
            char text[PTC_QUANTITY_CAPACITY];
            snprintf(text, sizeof text, "%.0f", x);
            fprintf(script, "%s'%s' %.9g", i ? ", " : "",
                    in_bytes ? ptc_size_text((int64_t)x, text) : text, place);
            labelled = place;
        }
    }
    fputs(")\n", script);
}

static void write_time_tics(FILE *script, double least_us, double greatest_us) {
    static const double steps[] = {1, 2, 5};
    size_t step_count = greatest_us > 1000 * least_us ? 1 : PTC_LENGTH(steps);
    const char *separator = "set ytics (";
    for (int power = (int)floor(log10(least_us)); power <= (int)ceil(log10(greatest_us)); power++) {
        for (size_t i = 0; i < step_count; i++, separator = ", ") {
            double time_us = steps[i] * pow(10, power);
            int unit = (power >= 3) + (power >= 6);
            fprintf(script, "%s'%g %s' %g", separator, time_us / pow(1000, unit),
                    (const char *[]){"\u00b5s", "ms", "s"}[unit], time_us);
        }
    }
    fputs(")\n", script);
}

static void write_y_axis(FILE *script, const ptc_chart *chart) {
    double least = INFINITY, greatest = 0;
    for (int64_t i = 0; i < chart->point_count; i++) {
        least = fmin(least, fmin(chart->points[i].y, chart->points[i].low));
        greatest = fmax(greatest, fmax(chart->points[i].y, chart->points[i].high));
    }
    if (chart->y.scale == PTC_SCALE_TIME) {
        fprintf(script, "set logscale y\nset yrange [%g:%g]\n", least / 1.6, greatest * 1.6);
        write_time_tics(script, least / 1.6, greatest * 1.6);
    } else if (chart->y.scale == PTC_SCALE_PLAIN) {
        fprintf(script, "set yrange [0:%g]\n", greatest > 0 ? greatest * 1.1 : 1);
    } else {
        const double bottom = chart->y.scale == PTC_SCALE_GROWTH ? fmin(least, 1) : 0;
        const double top = fmax(greatest, 1.1), margin = (top - bottom) / 12;
        fprintf(script,
                "set yrange [%g:%g]\nset format y '%%g\u00d7'\n"
                "set arrow from graph 0, first 1 to graph 1, first 1 nohead lc rgb '#667085'\n",
                fmax(0, bottom - margin), top + margin);
    }
}

static void write_line_axes(ptc_script *script, const ptc_chart *chart) {
    fprintf(script->stream, "set lmargin at screen 0.16\nset grid noxtics ytics\nset ylabel %s\n",
            ptc_script_text(script, chart->y.label).text);
    write_x_axis(script->stream, chart);
    write_y_axis(script->stream, chart);
}

/* Each bar has its name on its left and its length on its right. */
static void write_bar_axes(ptc_script *script, const ptc_chart *chart) {
    enum { MOST_LETTERS = 40 };
    const size_t count = json_array_size(chart->bar_names);
    double greatest = 0;
    size_t letters = 0;
    for (int64_t i = 0; i < chart->point_count; i++) {
        const ptc_chart_point *bar = &chart->points[i];
        greatest = fmax(greatest, bar->high);
        if (i + 1 == chart->point_count || bar[1].x != bar->x) {
            fprintf(script->stream, "set label '%.*f' at %.9g,%.0f left offset 0.6,0\n",
                    (int)fmin(12, fmax(0, 2 - floor(log10(bar->high)))), bar->high, bar->high,
                    bar->x);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(chart->bar_names, i));
        letters = strlen(name) > letters ? strlen(name) : letters;
        fprintf(script->stream, "%s%s %zu", i ? ", " : "set ytics scale 0 (",
                ptc_script_text(script, name).text, i + 1);
    }
    const double end = greatest > 0 ? greatest * 1.2 : 1;
    const double power = pow(10, floor(log10(end / 6))), step = end / 6 / power;
    fprintf(script->stream,
            ")\nset lmargin at screen %g\nset grid xtics noytics\nset xrange [0:%g]\n"
            "set yrange [%zu.6:0.4]\nset xtics %g\n",
            (20 + LETTER_WIDTH * fmin((double)letters, MOST_LETTERS)) / WIDTH, end, count,
            power * (step <= 2   ? 2
                     : step <= 5 ? 5
                                 : 10));
}

static void write_data(FILE *script, const ptc_chart *chart, int64_t curve) {
    const double width = chart->points[chart->point_count - 1].x - chart->points[0].x;
    const double count = (double)chart->curve_count;
    const double shift =
        chart->spread ? fmax(1, width) / 20 * ((double)curve - (count - 1) / 2) / count : 0;
    fprintf(script, "$curve%d << END\n", (int)curve);
    for (int64_t i = 0; i < chart->point_count; i++) {
        const ptc_chart_point *point = &chart->points[i];
        if (point->curve == curve) {
            fprintf(script, "%.9g %.9g %.9g %.9g\n", place_of(chart, point->x) + shift, point->y,
                    point->low, point->high);
        }
    }
    fputs("END\n", script);
}

static void write_plot(ptc_script *script, const ptc_curve *curve, int index) {
    FILE *stream = script->stream;
    const char *colour = colour_of(curve);
    const int point_type = point_types[(size_t)curve->shape % PTC_LENGTH(point_types)];
    fprintf(stream, "$curve%d ", index);
    if (curve->mark == PTC_MARK_MODEL) {
        fprintf(stream, "with linespoints dt (2,3) lw 1.2 pt 2 ps 0.6 lc rgb '%s'", colour);
    } else if (curve->mark == PTC_MARK_RING) {
        fputs("with points pt 6 ps 1.7 lc rgb '#222222'", stream);
    } else if (curve->mark >= PTC_MARK_BAR) {
        fprintf(stream,
                "using 3:1:3:4:($1-0.33):($1+0.33) with boxxyerror lc rgb '%s' fs solid %g border",
                colour, curve->mark == PTC_MARK_BAR ? 1 : 0.25);
    } else {
        fprintf(stream,
                "using 1:2:3:($4 > $3 ? $4 : NaN) with yerrorbars pt 0 lc rgb '%s' notitle, "
                "'' using 1:2 with ",
                colour);
        if (curve->mark == PTC_MARK_JOINED) {
            fprintf(stream, "linespoints lw 1.7 dt %s",
                    dashes[(size_t)curve->shape % PTC_LENGTH(dashes)]);
        } else {
            fputs("points", stream);
        }
        fprintf(stream, " pt %d ps 0.8 lc rgb '%s'", point_type, colour);
    }
    fprintf(stream, " title %s", ptc_script_text(script, curve->name).text);
}

/* How much of `text` goes on one line: whole words if there are any, and whole characters. */
static size_t line_length(const char *text, size_t letters) {
    if (strlen(text) <= letters) {
        return strlen(text);
    }
    const char *space = memrchr(text, ' ', letters + 1);
    while (!space && (text[letters] & 0xc0) == 0x80) {
        letters++;
    }
    return space ? (size_t)(space - text) + 1 : letters;
}

/* A title can name any number of failures, so it is cut. */
static int count_lines(const char *text, size_t letters) {
    int lines = 0;
    for (; *text && lines < MOST_HEADING_LINES; text += line_length(text, letters)) {
        lines++;
    }
    return lines;
}

/* Sets lines of text from `top` pixels down, and returns where they end. */
static int write_heading(ptc_script *script, const char *text, size_t letters, const char *style,
                         int top) {
    for (int left = count_lines(text, letters); left > 0; left--) {
        char line[128];
        const size_t length = line_length(text, letters);
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        fprintf(script->stream, "set label %s at screen 0.02, 1 - %d.0 / height %s\n",
                ptc_script_text(script, line).text, top + LINE_HEIGHT / 2, style);
        top += LINE_HEIGHT;
        text += length;
    }
    return top;
}

static int legend_rows(const ptc_chart *chart) {
    size_t letters = 0;
    for (int64_t i = 0; i < chart->curve_count; i++) {
        letters = strlen(chart->curves[i].name) > letters ? strlen(chart->curves[i].name) : letters;
    }
    const double columns = fmax(1, floor(WIDTH / (70 + 8.5 * (double)letters)));
    return (int)ceil((double)chart->curve_count / columns);
}

/* From the top: the title, the subtitle, the plot, its axis and the legend. */
static void write_layout(ptc_script *script, const ptc_chart *chart) {
    const size_t title_letters = 58, subtitle_letters = 80;
    const int rows = legend_rows(chart);
    const int plot =
        chart->bar_names ? BAR_HEIGHT * (int)json_array_size(chart->bar_names) + 8 : PLOT_HEIGHT;
    const int lines =
        count_lines(chart->title, title_letters) + count_lines(chart->subtitle, subtitle_letters);
    const int legend = rows * LINE_HEIGHT + 8;
    const int height = 18 + lines * LINE_HEIGHT + plot + AXIS_HEIGHT + legend;
    fprintf(script->stream,
            "set encoding utf8\nheight = %d\nset terminal svg size %d,%d noenhanced "
            "font 'sans-serif,12' background 'white' name %s\n",
            height, WIDTH, height, ptc_script_text(script, chart->title).text);
    int top = write_heading(script, chart->title, title_letters, "font 'sans-serif Bold,13'", 6);
    top = write_heading(script, chart->subtitle, subtitle_letters,
                        "font 'sans-serif,11' textcolor rgb '#475467'", top);
    fprintf(script->stream,
            "set tmargin at screen 1 - %d.0 / height\nset bmargin at screen %d.0 / height\n"
            "set rmargin at screen 0.96\n"
            "set key at screen 0.02, %d.0 / height left top vertical maxrows %d Left reverse "
            "samplen %d\n",
            top + 12, legend + AXIS_HEIGHT, legend, rows, chart->bar_names ? 1 : 4);
}

static void write_script(ptc_script *script, const void *content) {
    const ptc_chart *chart = content;
    write_layout(script, chart);
    fprintf(script->stream,
            "set border 3 lc rgb '#667085'\n"
            "set tics nomirror out scale 0.5 textcolor rgb '#1d2433'\n"
            "set grid lt 1 lc rgb '#e4e7ec'\nset bars 0.7\nset xlabel %s offset "
            "0,0.5\n",
            ptc_script_text(script, chart->x.label).text);
    (chart->bar_names ? write_bar_axes : write_line_axes)(script, chart);
    for (int64_t i = 0; i < chart->curve_count; i++) {
        write_data(script->stream, chart, i);
    }
    for (int64_t i = 0; i < chart->curve_count; i++) {
        fputs(i ? ", " : "plot ", script->stream);
        write_plot(script, &chart->curves[i], (int)i);
    }
    fputc('\n', script->stream);
}

ptc_status ptc_chart_write_svg(FILE *stream, ptc_chart *chart, bool *missing, ptc_error *error) {
    qsort(chart->points, (size_t)chart->point_count, sizeof *chart->points, by_x);
    return ptc_gnuplot_draw(stream, write_script, chart, missing, error);
}
