#include "chart.h"

#include "allocate.h"
#include "failure.h"
#include "gnuplot.h"
#include "pictures/markup.h"
#include "values.h"

#include <math.h>
#include <string.h>

/* The first seven are Okabe and Ito's, which colour-blind eyes tell apart. */
static const char *const colours[] = {"#d55e00", "#0072b2", "#009e73", "#cc79a7", "#222222",
                                      "#56b4e9", "#e69f00", "#7b3294", "#8c6d31", "#8a9a00",
                                      "#b2182b", "#1b4f72", "#808080"};
static const struct {
    int point_type; /* gnuplot's */
    const char *character;
} symbols[] = {{7, "&#9679;"}, {5, "&#9632;"}, {9, "&#9650;"}, {13, "&#9670;"}};

static const double LEAST_VALUE = 1e-9;
static const double GREATEST_VALUE = 1e15;

static bool can_plot(double value) {
    return value >= LEAST_VALUE && value <= GREATEST_VALUE;
}

static ptc_series *find_series(ptc_chart *chart, const ptc_series *wanted) {
    for (int64_t i = 0; i < chart->series_count; i++) {
        if (strcmp(chart->series[i].name, wanted->name) == 0) {
            return &chart->series[i];
        }
    }
    ptc_series *all =
        ptc_grow(chart->series, &chart->series_capacity, chart->series_count, sizeof *all);
    if (!all) {
        return NULL;
    }
    chart->series = all;
    all[chart->series_count] = *wanted;
    if (wanted->colour == PTC_CHART_NEXT_COLOUR) {
        all[chart->series_count].colour = (int)chart->series_count;
    }
    return &all[chart->series_count++];
}

int ptc_chart_add(ptc_chart *chart, const ptc_series *series, ptc_chart_point point) {
    if (!can_plot(point.y) || !(point.x == 0 || can_plot(point.x))) {
        return series->colour;
    }
    const ptc_series *found = find_series(chart, series);
    ptc_chart_point *points =
        found ? ptc_grow(chart->points, &chart->point_capacity, chart->point_count, sizeof point)
              : NULL;
    if (!points) {
        chart->out_of_memory = true;
        return 0;
    }
    if (!can_plot(point.low) || !can_plot(point.high)) {
        point.low = point.high = point.y;
    }
    point.series = found - chart->series;
    chart->points = points;
    points[chart->point_count++] = point;
    return found->colour;
}

static int by_x(const void *first, const void *second) {
    const ptc_chart_point *a = first;
    const ptc_chart_point *b = second;
    return (a->x > b->x) - (a->x < b->x);
}

/* Sizes lie on a logarithmic axis, with 0 one step below 1. */
static double place_of(const ptc_chart *chart, double x) {
    return chart->kind == PTC_CHART_TIME_BY_HOPS ? x : log2(fmax(x, 0.5));
}

static void write_x_axis(FILE *script, const ptc_chart *chart) {
    double first = place_of(chart, chart->points[0].x);
    double last = place_of(chart, chart->points[chart->point_count - 1].x);
    double margin = fmax(0.4, (last - first) / 20);
    fprintf(script, "set xrange [%.9g:%.9g]\n", first - margin, last + margin);
    if (chart->kind == PTC_CHART_TIME_BY_HOPS) {
        fprintf(script, "set xlabel 'hops'\nset xtics %.0f\n", fmax(1, ceil((last - first) / 12)));
        return;
    }
    fputs("set xlabel 'message size'\nset xtics (", script);
    double labelled = -INFINITY;
    for (int64_t i = 0; i < chart->point_count; i++) {
        double place = place_of(chart, chart->points[i].x);
        if (place > labelled + (last - first) / 5.5) {
            char size[PTC_QUANTITY_CAPACITY];
            fprintf(script, "%s'%s' %.9g", i ? ", " : "",
                    ptc_size_text((int64_t)chart->points[i].x, size), place);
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
    double least = INFINITY;
    double greatest = 0;
    for (int64_t i = 0; i < chart->point_count; i++) {
        least = fmin(least, fmin(chart->points[i].y, chart->points[i].low));
        greatest = fmax(greatest, fmax(chart->points[i].y, chart->points[i].high));
    }
    if (chart->kind == PTC_CHART_TIME_BY_SIZE) {
        fprintf(script, "set logscale y\nset yrange [%g:%g]\nset ylabel 'time'\n", least / 1.6,
                greatest * 1.6);
        write_time_tics(script, least / 1.6, greatest * 1.6);
    } else if (chart->kind == PTC_CHART_COST_BY_SIZE) {
        fprintf(script,
                "set yrange [0:%g]\nset ylabel 'routed \u00f7 direct'\nset format y '%%g\u00d7'\n"
                "set arrow from graph 0, first 1 to graph 1, first 1 nohead lc rgb '#667085'\n",
                fmax(greatest, 1) * 1.1);
    } else {
        fprintf(script, "set yrange [0:%g]\nset ylabel 'median time (\u00b5s)'\n", greatest * 1.1);
    }
}

static void write_series_data(FILE *script, const ptc_chart *chart, int64_t series) {
    fprintf(script, "$series%d << END\n", (int)series);
    for (int64_t i = 0; i < chart->point_count; i++) {
        const ptc_chart_point *point = &chart->points[i];
        if (point->series == series) {
            fprintf(script, "%.9g %.9g %.9g %.9g\n", place_of(chart, point->x), point->y,
                    point->low, point->high);
        }
    }
    fputs("END\n", script);
}

static const char *colour_of(const ptc_series *series) {
    return colours[(size_t)series->colour % PTC_LENGTH(colours)];
}

static size_t symbol_of(const ptc_series *series) {
    return (size_t)series->colour % PTC_LENGTH(symbols);
}

static void write_series_plot(FILE *script, const ptc_series *series, int index) {
    const char *colour = colour_of(series);
    if (series->mark == PTC_MARK_DASHED) { /* with crosses, or one size would not show */
        fprintf(script, "$series%d with linespoints dt 2 lw 1.3 pt 2 ps 0.5 lc rgb '%s'", index,
                colour);
        return;
    }
    fprintf(script, "$series%d with yerrorbars pt %d ps 0.6 lc rgb '%s'", index,
            symbols[symbol_of(series)].point_type, colour);
    if (series->mark == PTC_MARK_JOINED) {
        fprintf(script, ", '' with lines lw 1.8 lc rgb '%s'", colour);
    }
}

static void write_script(FILE *script, const void *content) {
    const ptc_chart *chart = content;
    fputs("set encoding utf8\n"
          "set terminal svg size 440,300 dynamic noenhanced font 'sans-serif,14' name 'chart'\n"
          "unset key\nset border 3 lc rgb '#667085'\nset tics nomirror out scale 0.5 textcolor rgb "
          "'#1d2433'\n"
          "set grid ytics lt 1 lc rgb '#e4e7ec'\nset bars 0.7\nset rmargin 4\n",
          script);
    write_x_axis(script, chart);
    write_y_axis(script, chart);
    for (int64_t i = 0; i < chart->series_count; i++) {
        write_series_data(script, chart, i);
    }
    for (int64_t i = 0; i < chart->series_count; i++) {
        fputs(i ? ", " : "plot ", script);
        write_series_plot(script, &chart->series[i], (int)i);
    }
    fputc('\n', script);
}

static void write_legend(FILE *stream, const ptc_chart *chart) {
    fputs("<ul class=\"legend\">", stream);
    for (int64_t i = 0; i < chart->series_count; i++) {
        const ptc_series *series = &chart->series[i];
        fprintf(stream, "<li><span style=\"color:%s\">%s</span> ", colour_of(series),
                series->mark == PTC_MARK_DASHED ? "-&#215;-"
                                                : symbols[symbol_of(series)].character);
        ptc_markup_text(stream, series->name);
        fputs("</li>", stream);
    }
    fputs("</ul>", stream);
}

ptc_status ptc_chart_write(FILE *stream, ptc_chart *chart, const char *title, bool *no_gnuplot,
                           ptc_error *error) {
    ptc_status status = chart->out_of_memory ? PTC_FAIL_MEMORY(error) : PTC_OK;
    if (status == PTC_OK && chart->point_count > 0) {
        qsort(chart->points, (size_t)chart->point_count, sizeof *chart->points, by_x);
        fputs("<figure class=\"chart\">", stream);
        ptc_markup_element(stream, "figcaption", "%s", title);
        status = ptc_gnuplot_draw(stream, write_script, chart, no_gnuplot, error);
        if (*no_gnuplot) {
            fputs("<p class=\"warning\">This chart needs gnuplot, which was not found.</p>",
                  stream);
        } else {
            write_legend(stream, chart);
        }
        fputs("</figure>\n", stream);
    }
    free(chart->series);
    free(chart->points);
    *chart = (ptc_chart){.kind = chart->kind};
    return status;
}
