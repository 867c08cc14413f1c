/* Latency against load, from `ptcube traffic`. */
#include "sections.h"

/* Where the machines' links differ, a load means something else on each, so the chart has rates. */
static void draw(ptc_page *page, const json_t *study) {
    const bool in_rates = ptc_rows_differ(page, study, "bandwidth_bytes_us");
    const bool links_differ = ptc_rows_differ(page, study, "page.conditions");
    ptc_chart chart = {
        page,
        ptc_page_text(page, "Latency against load: %s", ptc_rows_text(study, "pattern")),
        ptc_page_text(page, "%s; up to saturation",
                      ptc_rows_text(study, links_differ ? "page.timing" : "page.conditions")),
        {PTC_SCALE_PLAIN, in_rates ? "offered by each node (GB/s)" : "offered load (links a node)"},
        .y = {PTC_SCALE_PLAIN, "mean latency (\u00b5s)"}};
    PTC_EACH(row, study) {
        const char *machine = ptc_json_string_at(row, "page.machine");
        const double link_rate = ptc_json_number_at(row, "bandwidth_bytes_us") / 1000;
        const char *name = links_differ
                               ? ptc_page_text(page, "%.100s, %.3g \u00b5s, %.3g GB/s", machine,
                                               ptc_json_number_at(row, "latency_us"), link_rate)
                               : machine;
        PTC_EACH(point, ptc_json_find(row, "page.result.points")) {
            ptc_chart_point drawn = ptc_chart_point_of(point, "offered_load", "mean_latency_us");
            if (drawn.x <= ptc_json_number_at(row, "saturation_load")) {
                drawn.x *= in_rates ? link_rate : 1;
                ptc_chart_add(&chart, PTC_CURVE(name, machine, JOINED), drawn);
            }
        }
    }
    ptc_chart_finish(&chart);
}

void ptc_section_traffic(ptc_page *page) {
    static const ptc_column columns[] = {{"pattern", "pattern", 0},
                                         {"page.machine", "machine", 0},
                                         {"ideal_load", "ideal load", 3},
                                         {"saturation_load", "saturation load", 3},
                                         {"saturation_bytes_us", "a node (MB/s)", 0},
                                         {"mean_hops", "mean hops", 2},
                                         {"page.conditions", "conditions", 0}};
    const json_t *all = ptc_rows_of(page, "traffic");
    const json_t *studies = ptc_rows_group(page, all, "pattern page.timing");
    const json_t *first = json_array_get(studies, 0);
    const json_t *best = ptc_rows_least(first, "saturation_bytes_us", -1),
                 *worst = ptc_rows_least(first, "saturation_bytes_us", 1);
    if (!best) {
        return;
    }
    ptc_page_paragraph(page, "lead", "Under %s traffic, %s saturates at *%.3g GB/s* a node",
                       ptc_rows_text(first, "pattern"), ptc_json_string_at(best, "page.machine"),
                       ptc_json_number_at(best, "saturation_bytes_us") / 1000);
    if (worst != best) {
        ptc_page_say(page, ", and %s at *%.3g GB/s*", ptc_json_string_at(worst, "page.machine"),
                     ptc_json_number_at(worst, "saturation_bytes_us") / 1000);
    }
    ptc_page_say(page, ".");
    ptc_page_paragraph(page, "aside",
                       "Buffers never fill in this model, so real routers saturate sooner.");
    PTC_EACH(study, studies) {
        draw(page, study);
    }
    ptc_page_table(page, all, columns, PTC_LENGTH(columns));
}
