/* Where a run's time goes, from `ptcube explain`. */
#include "sections.h"

#include <math.h>
#include <string.h>

enum { DRAWN_SITES = 10, LISTED_ROWS = 20 };

typedef struct subject {
    ptc_page *page;
    const ptc_source *source;
    const json_t *document;
    const char *name, *conditions;
    ptc_time_unit unit;
} subject;

static double in_unit(const subject *own, const json_t *object, const char *key) {
    return ptc_json_number_at(object, key) * 1e6 / own->unit.us;
}

static ptc_chart chart_of(const subject *own, const char *title) {
    return (ptc_chart){own->page, ptc_page_text(own->page, "%s: %s", title, own->name),
                       own->conditions, .x = {PTC_SCALE_PLAIN, own->unit.axis_label}};
}

static void draw_path(const subject *own) {
    static const char *const parts[][2] = {{"compute_seconds", "computation"},
                                           {"overhead_seconds", "overhead"},
                                           {"latency_seconds", "latency"},
                                           {"transfer_seconds", "transfer"},
                                           {"queue_seconds", "queueing"}};
    const char *const bars[][2] = {{"critical_path", ptc_json_string_at(own->document, "variant")},
                                   {"direct_critical_path", "direct"}};
    ptc_chart chart = chart_of(own, "The critical path");
    for (size_t bar = 0; bar < PTC_LENGTH(bars); bar++) {
        const char *name = bars[bar][1];
        for (size_t i = 0; i < PTC_LENGTH(parts); i++) {
            const double length =
                in_unit(own, json_object_get(own->document, bars[bar][0]), parts[i][0]);
            if (length > 0) {
                ptc_chart_add_bar(&chart, PTC_CURVE(parts[i][1], parts[i][1], BAR), name, length);
                name = NULL;
            }
        }
    }
    ptc_chart_finish(&chart);
}

static const char *name_of_site(ptc_page *page, const json_t *site) {
    const char *call = ptc_json_string_at(site, "call"), *file = ptc_json_string_at(site, "file");
    call = *call ? call : "an unnamed call";
    return *file ? ptc_page_text(page, "%s at %s:%.0f", call, basename(file),
                                 ptc_json_number_at(site, "line"))
           : *ptc_json_string_at(site, "function")
               ? ptc_page_text(page, "%s in %s", call, ptc_json_string_at(site, "function"))
               : call;
}

static void draw_sites(const subject *own) {
    ptc_chart chart = chart_of(own, "Calls on the critical path");
    PTC_EACH(site, json_object_get(own->document, "sites")) {
        const double critical = in_unit(own, site, "critical_seconds");
        const double added = fmax(0, in_unit(own, site, "added_seconds"));
        if (site_index < DRAWN_SITES && critical > 0) {
            ptc_chart_add_bar(&chart, PTC_CURVE("added by the embedding", "queueing", BAR),
                              name_of_site(own->page, site), added);
            ptc_chart_add_bar(&chart, PTC_CURVE("also on direct links", "direct", PALE_BAR), NULL,
                              critical - added);
        }
    }
    ptc_chart_finish(&chart);
}

static void draw_curves(const subject *own) {
    static const struct {
        const char *title, *curve, *figure, *limit, *label;
        double scale;
    } curves[] = {{"Time against latency", "latency_curve", "latency_us", "latency_tolerance_us",
                   "latency of a link (ns)", 1000},
                  {"Time against bandwidth", "bandwidth_curve", "bandwidth_bytes_us",
                   "bandwidth_tolerance_bytes_us", "bandwidth of a link (MB/s)", 1}};
    for (size_t i = 0; i < PTC_LENGTH(curves); i++) {
        ptc_chart chart = chart_of(own, curves[i].title);
        chart.x = (ptc_axis){PTC_SCALE_NODES, curves[i].label};
        chart.y = (ptc_axis){PTC_SCALE_GROWTH, "time \u00f7 time on these links"};
        PTC_EACH(replay, json_object_get(own->document, curves[i].curve)) {
            ptc_chart_point point = ptc_chart_point_of(replay, curves[i].figure, "seconds");
            const bool is_limit = point.x == ptc_json_number_at(own->document, curves[i].limit);
            point.x *= curves[i].scale;
            point.y /= ptc_json_number_at(own->document, "seconds");
            ptc_chart_add(&chart, PTC_CURVE("replays", "latency", JOINED), point);
            if (is_limit) {
                ptc_chart_add(&chart, PTC_CURVE("5% slower", "direct", RING), point);
            }
        }
        ptc_chart_finish(&chart);
    }
}

static void draw_machine(const subject *own) {
    const ptc_source *source = own->source;
    if (!source->link_load) {
        return;
    }
    ptc_drawing drawing = {
        source->machine, ptc_page_text(own->page, "Delay on each link: %s", own->name),
        own->conditions, .link_load = source->link_load, .load_unit = "ns on the critical path"};
    for (ptc_link link = 0; link < source->machine->link_count; link++) {
        drawing.scale_load = fmax(drawing.scale_load, source->link_load[link]);
    }
    ptc_page_drawing(own->page, &drawing);
}

static void list_first(const subject *own, const char *key, const ptc_column *columns,
                       size_t count) {
    json_t *rows = ptc_rows_create(own->page);
    PTC_EACH(row, json_object_get(own->document, key)) {
        if (row_index < LISTED_ROWS) {
            ptc_rows_append(own->page, rows, "O", row);
        }
    }
    ptc_page_table(own->page, rows, columns, count);
}

static void state(const subject *own) {
    ptc_page *page = own->page;
    const json_t *site = json_array_get(json_object_get(own->document, "sites"), 0);
    const json_t *advice = json_array_get(json_object_get(own->document, "advice"), 0);
    ptc_page_paragraph(
        page, "lead", "%s takes *%s*, and %s on direct links.", own->name,
        ptc_page_time(page, 1e6 * ptc_json_number_at(own->document, "seconds")),
        ptc_page_time(page, 1e6 * ptc_json_number_at(own->document, "direct_seconds")));
    if (ptc_json_number_at(site, "added_seconds") > 0) {
        ptc_page_say(page, " The embedding adds most to *%s*.", name_of_site(page, site));
    }
    if (advice) {
        ptc_page_say(page, " The best change that was tried, %s, brings it to *%s*.",
                     ptc_json_string_at(advice, "change"),
                     ptc_page_time(page, 1e6 * ptc_json_number_at(advice, "seconds")));
    }
}

static void explain(ptc_page *page, const json_t *row) {
    static const ptc_column site_columns[] = {{"call", "call", 0},
                                              {"file", "file", 0},
                                              {"line", "line", 0},
                                              {"function", "function", 0},
                                              {"messages", "messages", 0},
                                              {"bytes", "bytes", 0},
                                              {"mean_hops", "hops", 1},
                                              {"critical_seconds", "critical (s)", 9},
                                              {"added_seconds", "added (s)", 9}};
    static const ptc_column advice_columns[] = {
        {"options", "options", 0}, {"seconds", "seconds", 9}, {"gain_percent", "gain (%)", 1}};
    const ptc_source *source = ptc_row_source(page, row);
    const json_t *document = source->document;
    const subject own = {page,
                         source,
                         document,
                         ptc_page_text(page, "%.60s under %.60s on %.60s",
                                       basename(ptc_json_string_at(document, "program")),
                                       ptc_json_string_at(document, "embedding"),
                                       ptc_json_string_at(row, "page.machine")),
                         ptc_json_string_at(row, "page.conditions"),
                         ptc_time_unit_for(1e6 * ptc_json_number_at(document, "seconds"))};
    state(&own);
    draw_path(&own);
    draw_sites(&own);
    draw_curves(&own);
    draw_machine(&own);
    list_first(&own, "sites", site_columns, PTC_LENGTH(site_columns));
    list_first(&own, "advice", advice_columns, PTC_LENGTH(advice_columns));
}

void ptc_section_explanations(ptc_page *page) {
    PTC_EACH(row, ptc_rows_of(page, "explanation")) {
        explain(page, row);
    }
}
