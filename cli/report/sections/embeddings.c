/* What the embeddings cost on each machine, one operation and size at a time. */
#include "sections.h"

#include <math.h>

static void state_costs(ptc_page *page, const json_t *results, const json_t *routed) {
    const json_t *worst = ptc_rows_least(routed, "dilation_cost", -1);
    const json_t *best = ptc_rows_least(routed, "dilation_cost", 1);
    const json_t *row = worst ? worst : json_array_get(results, 0);
    ptc_page_say(page, "the %s embedding of %s in %s ", ptc_json_string_at(row, "embedding"),
                 ptc_json_string_at(row, "guest"), ptc_json_string_at(row, "page.machine"));
    if (!worst) {
        ptc_page_say(page, "has no dilation cost: that takes verified runs of both the routed and "
                           "the direct variant");
        return;
    }
    ptc_page_say(page, "takes *%.2f\u00d7* the time of direct messages for %s",
                 ptc_json_number_at(worst, "dilation_cost"),
                 ptc_json_string_at(worst, "page.case"));
    if (best != worst) {
        ptc_page_say(page, ", its worst case here, and *%.2f\u00d7* for %s, its best",
                     ptc_json_number_at(best, "dilation_cost"),
                     ptc_json_string_at(best, "page.case"));
    }
}

/* The case in which the choice of embedding matters most. Returns false if none has a choice. */
static bool state_choice(ptc_page *page, const json_t *routed) {
    const json_t *best = NULL, *worst = NULL;
    double widest = 0;
    PTC_EACH(rivals, ptc_rows_group(page, routed, "page.case")) {
        json_t *quickest = ptc_rows_create(page);
        PTC_EACH(group, ptc_rows_group(page, rivals, "embedding")) {
            ptc_rows_append(page, quickest, "O", ptc_rows_least(group, "page.time_us", 1));
        }
        const json_t *low = ptc_rows_least(quickest, "page.time_us", 1);
        const json_t *high = ptc_rows_least(quickest, "page.time_us", -1);
        const double gap =
            ptc_json_number_at(high, "page.time_us") / ptc_json_number_at(low, "page.time_us");
        if (low != high && gap > widest) {
            best = low, worst = high, widest = gap;
        }
    }
    if (best) {
        ptc_page_say(
            page,
            "the embedding of %s in %s matters most for %s: *%s under %s* against %s under %s",
            ptc_json_string_at(best, "guest"), ptc_json_string_at(best, "page.machine"),
            ptc_json_string_at(best, "page.case"),
            ptc_page_time(page, ptc_json_number_at(best, "page.time_us")),
            ptc_json_string_at(best, "embedding"),
            ptc_page_time(page, ptc_json_number_at(worst, "page.time_us")),
            ptc_json_string_at(worst, "embedding"));
    }
    return best;
}

/* One figure for links of several classes would describe none of them. */
static void state_hop(ptc_page *page, const json_t *fit) {
    const double hop_us = ptc_json_number_at(fit, "latency_us");
    const json_t *classes = json_object_get(fit, "classes");
    if (!isfinite(hop_us)) {
        return;
    }
    ptc_page_say(page, " One hop costs *%s*, fitted from ping-pongs", ptc_page_time(page, hop_us));
    PTC_EACH(row, json_array_size(classes) > 1 ? classes : NULL) {
        ptc_page_say(page, "%s %.3g \u00b5s %s",
                     row_index ? "," : " over all links. Fitted apart, it costs",
                     ptc_json_number_at(row, "latency_us"),
                     ptc_link_class_words(ptc_json_string_at(row, "class")));
    }
    ptc_page_say(page, ".");
}

/* A line for each case and run, with the quickest algorithm of each variant. */
static void tabulate(ptc_page *page, const json_t *results) {
    static const ptc_column columns[] = {{"of.page.case", "case", 0},
                                         {"run", "embedding", 0},
                                         {"routed.algorithm", "algorithm", 0},
                                         {"routed.page.time_us", "routed (\u00b5s)", 2},
                                         {"direct.page.time_us", "direct (\u00b5s)", 2},
                                         {"routed.dilation_cost", "dilation cost", 2},
                                         {"native.page.time_us", "native (\u00b5s)", 2},
                                         {"mpi.page.time_us", "mpi (\u00b5s)", 2},
                                         {"mpi.mpi_selector", "its selector", 0},
                                         {"of.lower_bound_us", "bound (\u00b5s)", 2},
                                         {"routed.bound_ratio", "routed \u00f7 bound", 2},
                                         {"native.bound_ratio", "native \u00f7 bound", 2},
                                         {"remark", "remark", 0}};
    const bool several = ptc_rows_differ(page, results, "page.source");
    json_t *lines = ptc_rows_create(page);
    PTC_EACH(alike, ptc_rows_group(page, results, "page.case")) {
        PTC_EACH(run, ptc_rows_group(page, alike, "page.source")) {
            const json_t *routed = ptc_rows_quickest(page, run, "routed");
            const json_t *native = ptc_rows_quickest(page, run, "native");
            const json_t *any = routed ? routed : native ? native : json_array_get(run, 0);
            const bool rough = json_is_true(ptc_json_find(any, "page.rough"));
            ptc_rows_append(page, lines, "{s:O, s:s*, s:O*, s:O*, s:O*, s:O*, s:s}", "of", any,
                            "run", several ? ptc_row_run_name(page, alike, any) : NULL, "routed",
                            routed, "direct", ptc_rows_quickest(page, run, "direct"), "native",
                            native, "mpi", ptc_rows_quickest(page, run, "mpi"), "remark",
                            rough ? "rough prediction" : "");
        }
    }
    ptc_page_table(page, lines, columns, PTC_LENGTH(columns));
}

void ptc_section_embedding_costs(ptc_page *page) {
    const json_t *timed = ptc_rows_where(page, ptc_rows_timed(page), "kind", "results");
    const json_t *machines = ptc_rows_group(page, timed, "page.conditions page.machine guest");
    PTC_EACH(results, machines) {
        const json_t *routed = ptc_rows_where(page, results, "variant", "routed");
        ptc_page_paragraph(page, "lead", "%s, ", ptc_rows_text(results, "page.opening"));
        if (!state_choice(page, routed)) {
            state_costs(page, results, routed);
        }
        ptc_page_say(page, ".");
        ptc_page_paragraph(page, "", "Timing: %s.", ptc_rows_text(results, "page.conditions"));
        if (!ptc_rows_differ(page, results, "page.source")) {
            const ptc_source *source = ptc_row_source(page, json_array_get(results, 0));
            state_hop(page, json_object_get(source->document, "fit"));
        }
        tabulate(page, results);
    }
    if (json_array_size(machines) > 0) {
        ptc_page_paragraph(page, "",
                           "The dilation cost, routed \u00f7 direct, mixes three things: the extra "
                           "hops, the congestion where routes share a link, and the relays' work.");
    }
}

void ptc_section_embeddings(ptc_page *page) {
    PTC_EACH(row, ptc_rows_of(page, "embedding")) {
        const double hops = ptc_json_number_at(row, "dilation");
        const double routes = ptc_json_number_at(row, "round_congestion");
        ptc_page_paragraph(
            page, "lead",
            "Under the %s embedding of %s in %s, a message to a neighbour takes up to "
            "*%.0f hop%s*, and a link carries up to *%.0f route%s* in one round.",
            ptc_json_string_at(row, "embedding"), ptc_json_string_at(row, "guest"),
            ptc_json_string_at(row, "page.machine"), hops, hops == 1 ? "" : "s", routes,
            routes == 1 ? "" : "s");
        ptc_page_paragraph(page, "aside", "%s", ptc_json_string_at(row, "file"));
    }
}
