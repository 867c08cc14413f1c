/* Machine against machine: each one's best ported time beside its best native time. */
#include "analysis/properties.h"
#include "sections.h"

#include <math.h>

/* A machine's links, diameter and mean degree; an empty object if it cannot be built here. */
static json_t *facts_of(ptc_page *page, const json_t *row) {
    const char *name = ptc_json_string_at(row, "page.machine");
    const char *failures = ptc_json_string_at(row, "failures");
    ptc_network *machine = NULL;
    ptc_properties found;
    if (!json_object_get(page->machines, name)) {
        const bool built =
            ptc_machine_create(ptc_json_string_at(row, "machine"), *failures ? failures : NULL,
                               &machine, NULL) == PTC_OK &&
            ptc_network_properties(machine, PTC_WANT_DISTANCES, &found, NULL) == PTC_OK;
        json_object_set_new(
            page->machines, name,
            built ? json_pack("{s:i, s:f, s:o*}", "links", found.links, "degree", found.degree_mean,
                              "diameter",
                              found.distances_omitted ? NULL : json_integer(found.diameter))
                  : json_object());
        ptc_network_destroy(machine);
    }
    return json_object_get(page->machines, name);
}

/* One line for each machine and guest: a copy of one of its rows, with the best of both ways. */
static json_t *lines_of(ptc_page *page, const json_t *rows) {
    json_t *lines = ptc_rows_create(page);
    PTC_EACH(group, ptc_rows_group(page, rows, "page.machine guest")) {
        const json_t *ported = ptc_rows_quickest(page, group, "routed");
        const json_t *native = ptc_rows_quickest(page, group, "native");
        const json_t *row = ported ? ported : native;
        const double link_gb_s =
            ptc_row_source(page, row)->basis < PTC_BASIS_VIRTUAL ||
                    json_is_array(json_object_get(row, "axis_bandwidth_bytes_us"))
                ? NAN
                : ptc_json_number_at(row, "bandwidth_bytes_us") / 1000;
        const json_t *facts = facts_of(page, row);
        json_t *line = json_copy((json_t *)row);
        PTC_PAGE_TRY(
            page, ptc_document_add(line, page->error, "{s:O*, s:O*, s:O*, s:o}", "facts", facts,
                                   "ported", ported, "native", native, "node_gb_s",
                                   ptc_json_real(link_gb_s * ptc_json_number_at(facts, "degree"))));
        ptc_rows_append(page, lines, "o", line);
    }
    return lines;
}

/* Whether links that differ give each node the same bandwidth, to the digits that people type. */
static bool are_equal_a_node(ptc_page *page, const json_t *lines) {
    return ptc_rows_extreme(lines, "node_gb_s", -1) <=
               1.01 * ptc_rows_extreme(lines, "node_gb_s", 1) &&
           !ptc_rows_differ(page, lines,
                            "latency_us overhead_us router packet injection_bytes_us") &&
           json_array_size(ptc_rows_where(page, lines, "node_gb_s", NULL)) ==
               json_array_size(lines);
}

static const char *conditions_of(ptc_page *page, const json_t *lines) {
    const json_t *first = json_array_get(lines, 0);
    if (!ptc_rows_differ(page, lines, "page.conditions")) {
        return ptc_json_string_at(first, "page.conditions");
    }
    const char *timing = ptc_json_string_at(first, "page.timing");
    return are_equal_a_node(page, lines)
               ? ptc_page_text(page, "%s, %slinks of %.4g \u00b5s and %.3g GB/s a node", timing,
                               ptc_row_is(first, "router", "hardware") ? "hardware routers, " : "",
                               ptc_json_number_at(first, "latency_us"),
                               ptc_json_number_at(first, "node_gb_s"))
               : ptc_page_text(page, "%s, each machine with its own links", timing);
}

static const char *subtitle_of(ptc_page *page, const json_t *lines) {
    return ptc_rows_differ(page, lines, "guest")
               ? ptc_page_text(page, "%s; the work differs, as the guests do",
                               conditions_of(page, lines))
               : ptc_page_text(page, "%s; all run %s", conditions_of(page, lines),
                               ptc_rows_text(lines, "guest"));
}

/* Of a line's machine, and of its guest where that tells the lines apart. */
static const char *name_of(ptc_page *page, const json_t *lines, const json_t *line) {
    const char *machine = ptc_json_string_at(line, "page.machine");
    return ptc_rows_differ(page, lines, "guest")
               ? ptc_page_text(page, "%.100s, %.40s", machine, ptc_json_string_at(line, "guest"))
               : machine;
}

/* The least time and the greatest. Returns whether there was any. */
static bool state_range(ptc_page *page, const json_t *lines, const char *before, const char *key,
                        const char *way) {
    const json_t *best = ptc_rows_least(lines, key, 1), *worst = ptc_rows_least(lines, key, -1);
    if (best) {
        ptc_page_say(page, "%s *%s on %s*", before,
                     ptc_page_time(page, ptc_json_number_at(best, key)),
                     ptc_json_string_at(best, "page.machine"));
        if (worst != best) {
            ptc_page_say(page, " against %s on %s",
                         ptc_page_time(page, ptc_json_number_at(worst, key)),
                         ptc_json_string_at(worst, "page.machine"));
        }
        ptc_page_say(page, " %s", way);
    }
    return best;
}

static void state(ptc_page *page, const json_t *lines) {
    ptc_page_paragraph(page, "lead", "%s, %s on the guest %s takes",
                       ptc_rows_text(lines, "page.opening"), ptc_rows_text(lines, "page.case"),
                       ptc_rows_text(lines, "guest"));
    const bool is_ported = state_range(page, lines, "", "ported.page.time_us", "when ported");
    state_range(page, lines, is_ported ? ", and" : "", "native.page.time_us",
                "with native algorithms");
    ptc_page_say(page, ".");
    ptc_page_paragraph(page, "",
                       "Timing: %s. Ported is the guest's algorithm under the quickest embedding "
                       "that was run. Native is an algorithm made for the machine's own links.",
                       conditions_of(page, lines));
}

static void draw_case(ptc_page *page, const json_t *lines) {
    const ptc_time_unit unit = ptc_time_unit_for(ptc_rows_extreme(lines, "page.time_us", -1));
    ptc_chart chart = {
        page, ptc_page_text(page, "Machine against machine: %s", ptc_rows_text(lines, "page.case")),
        subtitle_of(page, lines), .x.label = unit.axis_label};
    PTC_EACH(line, lines) {
        const char *name = name_of(page, lines, line);
        const char *embedding = ptc_json_string_at(line, "ported.embedding");
        const bool rough = json_is_true(ptc_json_find(line, "ported.page.rough"));
        ptc_chart_add_bar(&chart,
                          PTC_CURVE(ptc_page_text(page, "ported, %s", embedding), embedding, BAR),
                          ptc_page_text(page, "%s, %s%s", name, embedding, rough ? " (rough)" : ""),
                          ptc_json_number_at(line, "ported.page.time_us") / unit.us);
        ptc_chart_add_bar(&chart, PTC_CURVE("native", "native", PALE_BAR),
                          ptc_page_text(page, "%s, native", name),
                          ptc_json_number_at(line, "native.page.time_us") / unit.us);
    }
    ptc_chart_finish(&chart);
}

/* `way` is "ported" or "native". */
static void draw_sizes(ptc_page *page, const json_t *lines, const char *way) {
    ptc_chart chart = {
        page,
        ptc_page_text(page, "Time against size, %s: %s", way, ptc_rows_text(lines, "page.work")),
        subtitle_of(page, lines), .x = {PTC_SCALE_BYTES, "message size"},
        .y = {PTC_SCALE_TIME, "time"}};
    PTC_EACH(line, lines) {
        ptc_chart_add(
            &chart,
            PTC_CURVE(name_of(page, lines, line), ptc_json_string_at(line, "page.machine"), JOINED),
            ptc_chart_point_of(json_object_get(line, way), "bytes", "page.time_us"));
    }
    ptc_chart_finish(&chart);
}

/* The comparison that a machine's run belongs to, or NULL. */
static json_t *find_rivals(ptc_page *page, const json_t *comparisons, const json_t *run) {
    const char *machine = ptc_rows_text(run, "page.machine");
    PTC_EACH(others, comparisons) {
        json_t *both = lines_of(page, run);
        ptc_rows_append(page, both, "O", json_array_get(lines_of(page, others), 0));
        const bool is_new = !json_array_size(ptc_rows_where(page, others, "page.machine", machine));
        if (!ptc_rows_differ(page, both, "page.conditions") ||
            (is_new && are_equal_a_node(page, both))) {
            return (json_t *)others;
        }
    }
    return NULL;
}

/* Machines that each ran with one set of links are compared, whatever those were. Otherwise those
 * are compared that ran with the same links, or failing that with the same bandwidth a node. */
static const json_t *split_by_links(ptc_page *page, const json_t *rows) {
    const json_t *machines = ptc_rows_group(page, rows, "page.machine");
    const json_t *runs = ptc_rows_group(page, rows, "page.machine page.conditions");
    if (json_array_size(runs) == json_array_size(machines)) {
        return ptc_rows_group(page, rows, "");
    }
    json_t *comparisons = ptc_rows_create(page);
    PTC_EACH(run, runs) {
        json_t *others = find_rivals(page, comparisons, run);
        if (others) {
            ptc_rows_extend(page, others, run);
        } else {
            ptc_rows_append(page, comparisons, "o", json_copy((json_t *)run));
        }
    }
    return comparisons;
}

/* A list of lines for each case and set of links, of two machines or more. */
static const json_t *compare(ptc_page *page, const json_t *timed) {
    json_t *comparisons = ptc_rows_create(page);
    PTC_EACH(alike, ptc_rows_group(page, timed, "page.timing page.case")) {
        const json_t *parts =
            ptc_rows_differ(page, alike, "page.machine") ? split_by_links(page, alike) : NULL;
        PTC_EACH(rows, parts) {
            if (ptc_rows_differ(page, rows, "page.machine")) {
                ptc_rows_append(page, comparisons, "O", lines_of(page, rows));
            }
        }
    }
    return comparisons;
}

/* No machine that ran another's case is left out without a word. */
static void explain_gaps(ptc_page *page, const json_t *timed, const json_t *table) {
    PTC_EACH(alike, ptc_rows_group(page, timed, "page.case")) {
        const char *work = ptc_rows_text(alike, "page.case");
        const json_t *compared = ptc_rows_where(page, table, "page.case", work);
        PTC_EACH(row, ptc_rows_differ(page, alike, "page.machine") ? alike : NULL) {
            const char *machine = ptc_json_string_at(row, "page.machine");
            if (!json_array_size(ptc_rows_where(page, compared, "page.machine", machine))) {
                ptc_page_paragraph(page, "warning",
                                   "%s is not compared for %s, because no other machine was timed "
                                   "as it was: %s.",
                                   machine, work, ptc_json_string_at(row, "page.conditions"));
                return;
            }
        }
    }
}

/* Returns whether the machines ran the same guests. */
static bool lead(ptc_page *page, const json_t *comparisons) {
    PTC_EACH(lines, comparisons) {
        const json_t *guests = ptc_rows_group(page, lines, "guest");
        const json_t *first = json_array_get(guests, 0), *second = json_array_get(guests, 1);
        if (second) {
            ptc_page_paragraph(
                page, "warning",
                "The work differs: %s runs %s, and %s runs %s. These times do not say "
                "which machine is quicker. For that, sweep with --same-guest.",
                ptc_rows_text(first, "page.machine"), ptc_rows_text(first, "guest"),
                ptc_rows_text(second, "page.machine"), ptc_rows_text(second, "guest"));
            return false;
        }
    }
    state(page, json_array_get(comparisons, 0));
    return true;
}

static void draw(ptc_page *page, const json_t *comparisons) {
    json_t *series = ptc_page_keep(page, json_object()), *sizes;
    const char *name;
    PTC_EACH(lines, comparisons) {
        /* Machines with their own links ran under one set each, so this tells all series apart. */
        name = ptc_page_text(page, "%s %s", conditions_of(page, lines),
                             ptc_rows_text(lines, "page.work"));
        if (!json_object_get(series, name)) {
            json_object_set(series, name, ptc_rows_create(page));
        }
        ptc_rows_extend(page, json_object_get(series, name), lines);
    }
    json_object_foreach(series, name, sizes) {
        if (ptc_rows_differ(page, sizes, "page.case")) {
            draw_sizes(page, sizes, "ported");
            draw_sizes(page, sizes, "native");
        }
    }
    PTC_EACH(lines, comparisons) {
        draw_case(page, lines);
    }
}

void ptc_section_rivals(ptc_page *page) {
    static const ptc_column columns[] = {{"page.case", "case", 0},
                                         {"page.machine", "machine", 0},
                                         {"nodes", "nodes", 0},
                                         {"facts.links", "links", 0},
                                         {"facts.diameter", "diameter", 0},
                                         {"guest", "guest", 0},
                                         {"ported.page.time_us", "best ported (\u00b5s)", 2},
                                         {"ported.embedding", "embedding", 0},
                                         {"native.page.time_us", "best native (\u00b5s)", 2},
                                         {"native.algorithm", "native algorithm", 0},
                                         {"node_gb_s", "GB/s a node", 1},
                                         {"page.conditions", "timing", 0}};
    json_t *timed = ptc_rows_create(page), *table = ptc_rows_create(page);
    PTC_EACH(each, ptc_rows_timed(page)) {
        if (ptc_row_is(each, "variant", "routed") || ptc_row_is(each, "variant", "native")) {
            ptc_rows_append(page, timed, "O", each);
        }
    }
    const json_t *comparisons = compare(page, timed);
    bool links_differ = false;
    PTC_EACH(each, comparisons) {
        ptc_rows_extend(page, table, each);
        links_differ |=
            ptc_rows_differ(page, each, "page.conditions") && !are_equal_a_node(page, each);
    }
    const bool same_work = json_array_size(comparisons) == 0 || lead(page, comparisons);
    if (links_differ) {
        ptc_page_paragraph(page, "warning",
                           "The links differ, so these times compare the links as well as the "
                           "networks. --node-bandwidth gives machines the same bandwidth a node.");
    }
    explain_gaps(page, timed, table);
    /* Machines of one family that differ in their work are a study of scaling, which has its
     * charts. */
    if (same_work || ptc_rows_differ(page, table, "page.family")) {
        draw(page, comparisons);
    }
    ptc_page_table(page, table, columns, PTC_LENGTH(columns));
}
