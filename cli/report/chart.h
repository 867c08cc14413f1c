/* A chart for the report. gnuplot draws the axes and the data, and is given nothing but numbers:
 * titles and legends, which hold users' text, are HTML around its picture. */
#ifndef PTC_CHART_H
#define PTC_CHART_H

#include <ptcube/base.h>
#include <stdbool.h>
#include <stdio.h>

enum { PTC_CHART_NAME_CAPACITY = 256, PTC_CHART_NEXT_COLOUR = -1 };

typedef enum ptc_chart_kind {
    PTC_CHART_TIME_BY_SIZE,
    PTC_CHART_COST_BY_SIZE,
    PTC_CHART_TIME_BY_HOPS
} ptc_chart_kind;

typedef enum ptc_mark { PTC_MARK_JOINED, PTC_MARK_POINTS, PTC_MARK_DASHED } ptc_mark;

typedef struct ptc_series {
    char name[PTC_CHART_NAME_CAPACITY];
    ptc_mark mark;
    int colour;
} ptc_series;

typedef struct ptc_chart_point {
    double x, y;
    double low, high; /* an interval, or NaN */
    int64_t series;
} ptc_chart_point;

/* Starts as its kind and zeros. */
typedef struct ptc_chart {
    ptc_chart_kind kind;
    ptc_series *series;
    int64_t series_count, series_capacity;
    ptc_chart_point *points;
    int64_t point_count, point_capacity;
    bool out_of_memory; /* ptc_chart_write reports it */
} ptc_chart;

/* Adds a point to the series of that name. A point that the axes cannot hold, such as NaN, is
 * left out. Returns the series' colour. */
int ptc_chart_add(ptc_chart *chart, const ptc_series *series, ptc_chart_point point);

/* Writes a <figure>, unless the chart is empty, and releases the chart. Without gnuplot it sets
 * *no_gnuplot, and the figure says what to install. */
ptc_status ptc_chart_write(FILE *stream, ptc_chart *chart, const char *title, bool *no_gnuplot,
                           ptc_error *error);

#endif
