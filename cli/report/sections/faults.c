/* Slowdown against the number of dead links and nodes, from `ptcube faults`. */
#include "sections.h"

typedef struct fault_kind {
    const char *key, *other_key, *plural, *other_plural;
} fault_kind;

static const fault_kind kinds[] = {{"dead_links", "dead_nodes", "dead links", "dead nodes"},
                                   {"dead_nodes", "dead_links", "dead nodes", "dead links"}};

/* `slice` has one number of faults of the other kind. With one machine, both lines have its
 * embedding's colour; with several, each machine has a colour. */
static void draw(ptc_page *page, const json_t *slice, const fault_kind *kind) {
    const double others = ptc_json_number_at(json_array_get(slice, 0), kind->other_key);
    const bool same_work = !ptc_rows_differ(page, slice, "guest");
    const bool one_machine = !ptc_rows_differ(page, slice, "page.machine");
    const bool one_algorithm = !ptc_rows_differ(page, slice, "algorithm");
    const char *title = ptc_page_text(page, "Slowdown against %s: %s", kind->plural,
                                      ptc_rows_text(slice, "page.case"));
    ptc_chart chart = {
        page,
        others > 0 ? ptc_page_text(page, "%s (%s: %.0f)", title, kind->other_plural, others)
                   : title,
        ptc_page_text(page, "%s; %s%s; lines are medians, and bars reach to the worst",
                      ptc_rows_text(slice, "page.conditions"),
                      same_work ? "guest " : "the guests differ",
                      same_work ? ptc_rows_text(slice, "guest") : ""),
        {PTC_SCALE_COUNT, kind->plural},
        {PTC_SCALE_GROWTH, "time \u00f7 healthy time"},
        .spread = true};
    PTC_EACH(row, slice) {
        const char *machine = ptc_json_string_at(row, "page.machine");
        const char *embedding = ptc_json_string_at(row, "embedding");
        const char *name = ptc_page_text(
            page, "%.100s, %.40s%s%.40s%s%.40s", machine, embedding, same_work ? "" : ", ",
            same_work ? "" : ptc_json_string_at(row, "guest"), one_algorithm ? "" : ", ",
            one_algorithm ? "" : ptc_json_string_at(row, "algorithm"));
        ptc_chart_point point = ptc_chart_point_of(row, kind->key, "median_slowdown");
        point.low = point.y;
        point.high = ptc_json_number_at(row, "worst_slowdown");
        ptc_chart_add(&chart, PTC_CURVE(name, one_machine ? embedding : machine, JOINED), point);
    }
    ptc_chart_finish(&chart);
}

static void draw_study(ptc_page *page, const json_t *study) {
    const bool links_vary = ptc_rows_differ(page, study, "dead_links");
    const bool nodes_vary = ptc_rows_differ(page, study, "dead_nodes");
    const bool wanted[] = {links_vary || !nodes_vary, nodes_vary};
    for (size_t i = 0; i < PTC_LENGTH(kinds); i++) {
        const json_t *slices = ptc_rows_group(page, study, kinds[i].other_key);
        PTC_EACH(slice, wanted[i] ? slices : NULL) {
            draw(page, slice, &kinds[i]);
        }
    }
}

static void state(ptc_page *page, const json_t *study) {
    const json_t *row = ptc_rows_least(study, "worst_slowdown", -1);
    ptc_page_paragraph(page, "lead", "%s, ", ptc_rows_text(study, "page.opening"));
    if (!row) {
        ptc_page_say(page, "no trial left a way to run.");
        return;
    }
    const double links = ptc_json_number_at(row, "dead_links");
    const double nodes = ptc_json_number_at(row, "dead_nodes");
    ptc_page_say(page,
                 "faults slow %s by up to *%.2f\u00d7*. That is on %s with %.0f dead link%s and "
                 "%.0f dead node%s, where the median is *%.2f\u00d7*.",
                 ptc_rows_text(study, "page.case"), ptc_json_number_at(row, "worst_slowdown"),
                 ptc_json_string_at(row, "page.machine"), links, links == 1 ? "" : "s", nodes,
                 nodes == 1 ? "" : "s", ptc_json_number_at(row, "median_slowdown"));
    ptc_page_paragraph(
        page, "",
        "Each machine is compared with itself when healthy, with the same guest and algorithm.");
}

void ptc_section_faults(ptc_page *page) {
    static const ptc_column columns[] = {{"page.case", "case", 0},
                                         {"page.machine", "machine", 0},
                                         {"dead_links", "dead links", 0},
                                         {"dead_nodes", "dead nodes", 0},
                                         {"median_slowdown", "median slowdown", 2},
                                         {"worst_slowdown", "worst", 2},
                                         {"trials", "trials", 0},
                                         {"cut_off", "cut off", 0},
                                         {"healthy_us", "healthy (\u00b5s)", 2},
                                         {"rough", "rough", 0},
                                         {"clock", "clock", 0},
                                         {"guest", "guest", 0},
                                         {"embedding", "embedding", 0},
                                         {"algorithm", "algorithm", 0},
                                         {"worst_failures", "worst set", 0}};
    const json_t *all = ptc_rows_of(page, "faults");
    const json_t *studies = ptc_rows_group(page, all, "page.conditions page.case");
    if (json_array_size(studies) == 0) {
        return;
    }
    state(page, json_array_get(studies, 0));
    if (ptc_rows_extreme(all, "cut_off", -1) > 0) {
        ptc_page_paragraph(page, "warning",
                           "Some trials left no way to run. They are not in the slowdowns; the "
                           "table counts them as cut off.");
    }
    PTC_EACH(study, studies) {
        draw_study(page, study);
    }
    ptc_page_table(page, all, columns, PTC_LENGTH(columns));
}
