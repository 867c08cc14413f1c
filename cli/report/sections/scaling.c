/* Dilation cost against the size of the machine, for each family, operation and message size. */
#include "sections.h"

#include <math.h>
#include <string.h>

/* What the paper's embedding of the row's guest would have, or NaN where it does not apply. */
static double papers_dilation(ptc_page *page, const json_t *row) {
    json_t *known = page->papers_dilations;
    const ptc_embedding_request request = {.machine = ptc_json_string_at(row, "machine"),
                                           .guest = ptc_json_string_at(row, "guest"),
                                           .embedding = "paper"};
    const char *name = ptc_page_text(page, "%s %s", request.machine, request.guest);
    if (!json_object_get(known, name)) {
        ptc_embedding *embedding = NULL;
        int32_t dilation = 0;
        if (ptc_embedding_build(&request, &embedding, NULL) == PTC_OK) {
            for (ptc_link edge = 0; edge < embedding->guest->link_count; edge++) {
                const int32_t hops = ptc_embedding_hops(embedding, edge);
                dilation = hops > dilation ? hops : dilation;
            }
            ptc_embedding_destroy(embedding);
        }
        json_object_set_new_nocheck(known, name, json_integer(dilation));
    }
    const double dilation = json_number_value(json_object_get(known, name));
    return dilation > 0 ? dilation : NAN;
}

static void draw(ptc_page *page, const json_t *study) {
    const bool same_work = !ptc_rows_differ(page, study, "guest");
    ptc_chart chart = {
        page,
        ptc_page_text(page, "Dilation cost as %s grows: %s", ptc_rows_text(study, "page.family"),
                      ptc_rows_text(study, "page.case")),
        ptc_page_text(
            page, "%s; guest %.100s%s%.100s", ptc_rows_text(study, "page.conditions"),
            ptc_json_string_at(ptc_rows_least(study, "nodes", 1), "guest"), same_work ? "" : " to ",
            same_work ? "" : ptc_json_string_at(ptc_rows_least(study, "nodes", -1), "guest")),
        .x = {PTC_SCALE_NODES, "nodes"}, .y = {PTC_SCALE_RATIO, "routed \u00f7 direct time"}};
    PTC_EACH(group, ptc_rows_group(page, study, "embedding machine")) {
        const json_t *row = ptc_rows_least(group, "page.time_us", 1);
        const char *embedding = ptc_json_string_at(row, "embedding");
        ptc_chart_add(&chart, PTC_CURVE(embedding, embedding, JOINED),
                      ptc_chart_point_of(row, "nodes", "dilation_cost"));
    }
    PTC_EACH(group, ptc_rows_group(page, study, "machine")) {
        const json_t *row = json_array_get(group, 0);
        ptc_chart_add(&chart, PTC_CURVE("the paper's dilation", "direct", MODEL),
                      (ptc_chart_point){.x = ptc_json_number_at(row, "nodes"),
                                        .y = papers_dilation(page, row)});
    }
    ptc_chart_finish(&chart);
}

/* The quickest result on the smallest machine, or with a `sign` of -1 on the largest. */
static const json_t *quickest_at_end(ptc_page *page, const json_t *study, int sign) {
    const char *machine = ptc_json_string_at(ptc_rows_least(study, "nodes", sign), "machine");
    return ptc_rows_least(ptc_rows_where(page, study, "machine", machine), "page.time_us", 1);
}

static void state(ptc_page *page, const json_t *study) {
    const json_t *small = quickest_at_end(page, study, 1),
                 *large = quickest_at_end(page, study, -1);
    ptc_page_paragraph(page, "lead", "%s, ", ptc_rows_text(study, "page.opening"));
    ptc_page_say(page,
                 "%s takes *%.2f\u00d7* the direct time on %.0f nodes (%s, %s) and *%.2f\u00d7* on "
                 "%.0f nodes (%s, %s), under the quickest embedding of each.",
                 ptc_rows_text(study, "page.case"), ptc_json_number_at(small, "dilation_cost"),
                 ptc_json_number_at(small, "nodes"), ptc_json_string_at(small, "machine"),
                 ptc_json_string_at(small, "embedding"), ptc_json_number_at(large, "dilation_cost"),
                 ptc_json_number_at(large, "nodes"), ptc_json_string_at(large, "machine"),
                 ptc_json_string_at(large, "embedding"));
    if (papers_dilation(page, small) > 0 && papers_dilation(page, large) > 0) {
        ptc_page_say(page, " The paper's dilation goes from %.0f to %.0f.",
                     papers_dilation(page, small), papers_dilation(page, large));
    }
    ptc_page_paragraph(page, "",
                       "Each chart is one operation at one size. The direct time is that of the "
                       "guest on links of its own.");
    if (ptc_rows_differ(page, study, "guest")) {
        ptc_page_say(page,
                     " The work differs from machine to machine, as the guest grows with it.");
    }
}

/* Of a machine's rows, those of the guest that has most vertices. */
static const json_t *of_largest_guest(ptc_page *page, const json_t *list) {
    const json_t *guests = ptc_rows_group(page, list, "guest"), *largest = list;
    int32_t most = -1;
    PTC_EACH(group, json_array_size(guests) > 1 ? guests : NULL) {
        ptc_network *guest = NULL;
        const bool built = ptc_guest_create(ptc_rows_text(group, "guest"), &guest, NULL) == PTC_OK;
        const int32_t vertices = built ? guest->node_count : 0;
        largest = vertices > most ? group : largest;
        most = vertices > most ? vertices : most;
        ptc_network_destroy(guest);
    }
    return largest;
}

/* A small guest costs less, so a curve must not choose among a machine's guests by their times. It
 * has either the largest guest of each machine, or one guest throughout. */
static void add_studies(ptc_page *page, const json_t *list, json_t *studies) {
    json_t *largest = ptc_rows_create(page);
    PTC_EACH(group, ptc_rows_group(page, list, "machine")) {
        ptc_rows_extend(page, largest, of_largest_guest(page, group));
    }
    ptc_rows_append(page, studies, "O", largest);
    const char *drawn =
        ptc_rows_differ(page, largest, "guest") ? "" : ptc_rows_text(largest, "guest");
    PTC_EACH(group, ptc_rows_group(page, list, "guest")) {
        if (strcmp(ptc_rows_text(group, "guest"), drawn) != 0) {
            ptc_rows_append(page, studies, "O", group);
        }
    }
}

void ptc_section_scaling(ptc_page *page) {
    const json_t *costs = ptc_rows_where(page, ptc_rows_timed(page), "dilation_cost", NULL);
    costs = ptc_rows_where(page, ptc_rows_where(page, costs, "variant", "routed"), "failures", "");
    costs = ptc_rows_where(page, costs, "nodes", NULL);
    json_t *studies = ptc_rows_create(page);
    PTC_EACH(study, ptc_rows_group(page, costs, "page.conditions page.family page.case")) {
        add_studies(page, study, studies);
    }
    bool stated = false;
    PTC_EACH(study, studies) {
        if (ptc_rows_differ(page, study, "nodes")) {
            if (!stated) {
                state(page, study);
            }
            stated = true;
            draw(page, study);
        }
    }
}
