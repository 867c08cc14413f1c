/* Users' programs: the results of `ptcube cost`, and the statistics of single runs. */
#include "pictures/markup.h"
#include "sections.h"

#include <math.h>

static bool is_variant(const json_t *row, const char *variant) {
    return ptc_row_is(row, "variant", variant);
}

/* Of the average rank. NaN on the wall clock, which cannot tell computing from waiting. */
static double computing_s(const json_t *row) {
    const double mean_s = ptc_json_number_at(row, "mean_compute_seconds");
    return isnan(mean_s) ? ptc_json_number_at(row, "compute_seconds") : mean_s;
}

static const char *name_of(ptc_page *page, const json_t *row) {
    if (is_variant(row, "direct")) {
        return ptc_page_text(page, "%.100s, direct", ptc_json_string_at(row, "guest"));
    }
    return ptc_page_text(page, "%.100s, %.100s%s", ptc_json_string_at(row, "page.machine"),
                         ptc_json_string_at(row, "embedding"),
                         is_variant(row, "native") ? ", native" : "");
}

static const char *colour_of(const json_t *row) {
    return is_variant(row, "direct") ? "direct" : ptc_json_string_at(row, "embedding");
}

/* A bar for each run of one program, split into computing and waiting. */
static void draw_times(ptc_page *page, const json_t *runs) {
    const ptc_time_unit unit = ptc_time_unit_for(ptc_rows_extreme(runs, "seconds", -1) * 1e6);
    const double scale = 1e6 / unit.us;
    ptc_chart chart = {
        page, ptc_page_text(page, "Where the time goes: %s", ptc_rows_text(runs, "page.case")),
        ptc_rows_text(runs, "page.conditions"), .x.label = unit.axis_label};
    PTC_EACH(row, runs) {
        const double seconds = ptc_json_number_at(row, "seconds"), busy_s = computing_s(row);
        const char *name = name_of(page, row), *colour = colour_of(row);
        const ptc_curve rest =
            PTC_CURVE(ptc_page_text(page, "%s, %s", busy_s >= 0 ? "waiting" : "all", colour),
                      colour, PALE_BAR);
        if (busy_s >= 0) {
            ptc_chart_add_bar(&chart, PTC_CURVE("computing", "direct", BAR), name, busy_s * scale);
            ptc_chart_add_bar(&chart, rest, NULL, fmax(0, seconds - busy_s) * scale);
        } else {
            ptc_chart_add_bar(&chart, rest, name, seconds * scale);
        }
    }
    ptc_chart_finish(&chart);
}

static void say_where(ptc_page *page, const json_t *row) {
    ptc_page_say(page, " on %s under %s%s", ptc_json_string_at(row, "page.machine"),
                 ptc_json_string_at(row, "embedding"),
                 is_variant(row, "native") ? " with native collectives" : "");
}

static void state_cost(ptc_page *page, const json_t *runs) {
    json_t *embedded = ptc_rows_create(page);
    PTC_EACH(row, runs) {
        if (!is_variant(row, "direct")) {
            ptc_rows_append(page, embedded, "O", row);
        }
    }
    const json_t *best = ptc_rows_least(embedded, "dilation_cost", 1);
    const json_t *worst = ptc_rows_least(embedded, "dilation_cost", -1);
    ptc_page_paragraph(page, "lead", "%s, %s ", ptc_rows_text(runs, "page.opening"),
                       ptc_rows_text(runs, "page.case"));
    if (best) {
        ptc_page_say(page, "takes *%.2f\u00d7* as long", ptc_json_number_at(best, "dilation_cost"));
        say_where(page, best);
        ptc_page_say(page, " as on the links of %s itself", ptc_json_string_at(best, "guest"));
    } else {
        ptc_page_say(page, "has run on no machine yet");
    }
    if (worst != best) {
        ptc_page_say(page, ", and *%.2f\u00d7*", ptc_json_number_at(worst, "dilation_cost"));
        say_where(page, worst);
    }
    ptc_page_say(page, ".");
}

void ptc_section_costs(ptc_page *page) {
    static const ptc_column columns[] = {{"page.machine", "machine", 0},
                                         {"nodes", "nodes", 0},
                                         {"guest", "guest", 0},
                                         {"embedding", "embedding", 0},
                                         {"variant", "variant", 0},
                                         {"dilation", "dilation", 0},
                                         {"seconds", "seconds", 6},
                                         {"min_seconds", "least", 6},
                                         {"max_seconds", "greatest", 6},
                                         {"compute_seconds", "computing", 6},
                                         {"added_seconds", "added", 6},
                                         {"dilation_cost", "dilation cost", 2},
                                         {"cost_low", "from", 2},
                                         {"cost_high", "to", 2},
                                         {"communication_cost", "communication alone", 2}};
    PTC_EACH(runs, ptc_rows_group(page, ptc_rows_of(page, "cost"), "page.source page.conditions")) {
        state_cost(page, runs);
        draw_times(page, runs);
        ptc_page_table(page, runs, columns, PTC_LENGTH(columns));
    }
}

/* Says how busy the links were, and adds them to the chart, the busiest first. */
static void state_links(ptc_page *page, const json_t *run, ptc_chart *chart) {
    json_t *links = json_object_get(ptc_row_source(page, run)->document, "links");
    const json_t *busiest = ptc_rows_least(links, "busy_seconds", -1);
    const double busiest_s = ptc_json_number_at(busiest, "busy_seconds");
    const double seconds = ptc_json_number_at(run, "seconds");
    const size_t count = json_array_size(links);
    if (!(busiest_s > 0 && seconds > 0)) {
        return;
    }
    double total_s = 0;
    PTC_EACH(link, links) {
        total_s += json_number_value(json_object_get(link, "busy_seconds"));
    }
    ptc_page_say(page,
                 " The busiest link, from %.0f to %.0f, was busy for *%.3g%%* of the time, and the "
                 "average one for %.3g%%.",
                 ptc_json_number_at(busiest, "from"), ptc_json_number_at(busiest, "to"),
                 100 * busiest_s / seconds, 100 * total_s / seconds / (double)count);
    enum { STEPS = 20 };
    const ptc_curve curve = PTC_CURVE(name_of(page, run), colour_of(run), JOINED);
    PTC_PAGE_TRY(page, ptc_json_sort(links, "-busy_seconds", "from", page->error));
    for (size_t step = 0; step <= STEPS; step++) {
        const json_t *link = json_array_get(links, (count - 1) * step / STEPS);
        const double percent = 100 * ptc_json_number_at(link, "busy_seconds") / seconds;
        ptc_chart_add(chart, curve,
                      (ptc_chart_point){.x = 100.0 * (double)step / STEPS, .y = percent});
    }
}

static void state_run(ptc_page *page, const json_t *run, const json_t *alike) {
    const double messages = ptc_json_number_at(run, "messages");
    const double seconds = ptc_json_number_at(run, "seconds");
    if (is_variant(run, "direct")) {
        ptc_page_paragraph(page, "lead", "On the links of %s itself",
                           ptc_json_string_at(run, "guest"));
    } else {
        ptc_page_paragraph(page, "lead", "Under the %s embedding of %s in %s%s",
                           ptc_json_string_at(run, "embedding"), ptc_json_string_at(run, "guest"),
                           ptc_json_string_at(run, "page.machine"),
                           is_variant(run, "native") ? ", with native collectives" : "");
    }
    ptc_page_say(page, ", %s ran for *%s*", ptc_json_string_at(run, "page.case"),
                 ptc_page_time(page, seconds * 1e6));
    if (messages > 0) {
        ptc_page_say(page, ", and its %s messages took *%.2f hops* each on average",
                     ptc_count_text(messages).text, ptc_json_number_at(run, "hops") / messages);
    }
    ptc_page_say(page, ".");
    ptc_page_paragraph(page, "", "Timing: %s. It sent %s bytes.",
                       ptc_json_string_at(run, "page.conditions"),
                       ptc_count_text(ptc_json_number_at(run, "bytes")).text);
    PTC_EACH(other, is_variant(run, "direct") ? NULL : alike) {
        if (is_variant(other, "direct") && ptc_json_number_at(other, "seconds") > 0) {
            ptc_page_say(page, " It took %.2f\u00d7 the time of the direct run in %s.",
                         seconds / ptc_json_number_at(other, "seconds"),
                         ptc_json_string_at(other, "file"));
        }
    }
    if (computing_s(run) >= 0 && seconds > 0) {
        ptc_page_say(page, " The average rank spent *%s computing* and *%s waiting*.",
                     ptc_page_time(page, computing_s(run) * 1e6),
                     ptc_page_time(page, fmax(0, seconds - computing_s(run)) * 1e6));
    }
}

void ptc_section_runs(ptc_page *page) {
    const json_t *programs = ptc_rows_group(page, ptc_rows_of(page, "statistics"),
                                            "page.conditions page.case guest ranks progress");
    PTC_EACH(alike, programs) {
        ptc_chart links = {
            page,
            ptc_page_text(page, "How busy the links were: %s", ptc_rows_text(alike, "page.case")),
            ptc_rows_text(alike, "page.conditions"),
            .x = {PTC_SCALE_PLAIN, "directed links, the busiest first (%)"},
            .y = {PTC_SCALE_PLAIN, "busy (% of the time)"}};
        PTC_EACH(run, alike) {
            state_run(page, run, alike);
            state_links(page, run, &links);
            ptc_page_paragraph(page, "aside", "%s", ptc_json_string_at(run, "file"));
        }
        if (computing_s(json_array_get(alike, 0)) >= 0) {
            draw_times(page, alike);
        }
        ptc_chart_finish(&links);
    }
}
