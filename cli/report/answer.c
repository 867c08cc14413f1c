/* The top of the page: the answer in a sentence, and what qualifies it. */
#include "document.h"
#include "failure.h"
#include "page.h"
#include "pictures/markup.h"
#include "values.h"
#include "verdict.h"

#include <math.h>
#include <string.h>

/* More runs than this are compared in a table. */
enum { MOST_SENTENCES = 2 };

static const struct {
    const char *opening, *label, *warning;
} bases[PTC_BASES] = {
    [PTC_BASIS_MEASURED] = {"On this hardware", "measured", NULL},
    [PTC_BASIS_CROWDED] = {"On this hardware", "on shared cores",
                           "There were more ranks than cores, so measured times show the scheduler "
                           "more than the network."},
    [PTC_BASIS_SIMULATED] = {"In simulation", "simulated",
                             "Simulated times leave out computation."},
    [PTC_BASIS_PREDICTED] = {"By the cost model", "predicted",
                             "Predicted times are not measured, and leave out computation."}};

static const char *text_of(const ptc_source *source, const char *key) {
    return ptc_json_string_at(source->document, key);
}

static bool is_unfinished(const ptc_source *source) {
    return json_is_false(json_object_get(source->document, "complete"));
}

static void name_embedding(FILE *stream, const ptc_source *source) {
    const char *failures = text_of(source, "failures");
    ptc_markup_format(stream, "the %s embedding of %s in %s%s%s", text_of(source, "embedding"),
                      text_of(source, "guest"), text_of(source, "machine"),
                      *failures ? " without " : "", failures);
}

static void open_answer(FILE *stream) {
    fputs("<div class=\"answer\"><p class=\"lead\">", stream);
}

static void close_answer(FILE *stream, const ptc_page *page, const ptc_source *source) {
    if (page->source_count > 1) {
        ptc_markup_element(stream, "p class=\"aside\"", "%s", ptc_source_files(source).text);
    }
    fputs("</div>\n", stream);
}

static void name_case(FILE *stream, const json_t *result) {
    char size[PTC_QUANTITY_CAPACITY];
    const char *operation = ptc_json_string_at(result, "operation");
    ptc_markup_text(stream, operation);
    if (strcmp(operation, "barrier") != 0) {
        fprintf(stream, " of %s",
                ptc_size_text((int64_t)fmin(ptc_json_number_at(result, "bytes"), 0x1p53), size));
    }
}

static void state_cost(FILE *stream, const ptc_source *source, const ptc_verdict *verdict) {
    fprintf(stream, "%s, ", bases[ptc_source_basis(source)].opening);
    name_embedding(stream, source);
    fprintf(stream, " takes <strong>%.2f&#215;</strong> the time of direct messages",
            verdict->median);
    if (verdict->case_count == 1) {
        fputs(" for ", stream);
        name_case(stream, verdict->least.result);
        fputs(".</p>\n<p>", stream);
        return;
    }
    fprintf(stream, ".</p>\n<p>That is the median of %zu cases, which run from %.2f&#215; (",
            verdict->case_count, verdict->least.ratio);
    name_case(stream, verdict->least.result);
    fprintf(stream, ") to %.2f&#215; (", verdict->greatest.ratio);
    name_case(stream, verdict->greatest.result);
    fputs("). ", stream);
}

/* One figure for links of several classes would describe none of them. */
static void state_classes(FILE *stream, const json_t *classes) {
    for (size_t i = 0; json_array_size(classes) > 1 && i < json_array_size(classes); i++) {
        const json_t *row = json_array_get(classes, i);
        ptc_markup_format(stream, "%s %.3g \u00b5s %s",
                          i ? "," : " over all links. Fitted apart, it costs",
                          ptc_json_number_at(row, "latency_us"),
                          ptc_link_class_words(ptc_json_string_at(row, "class")));
    }
}

static void state_hop(FILE *stream, const ptc_source *source, double hop_us) {
    if (!isfinite(hop_us)) {
        fputs("This run did not measure the cost of one hop.", stream);
        return;
    }
    const json_t *fit = json_object_get(source->document, "fit");
    fprintf(stream, "One hop costs <strong>%.*f &#181;s</strong>, %s",
            hop_us < 10 ? 2 : hop_us < 100, hop_us,
            json_is_object(fit) ? "fitted from ping-pongs" : "the links' latency");
    state_classes(stream, json_object_get(fit, "classes"));
    fputc('.', stream);
}

static void warn_of_gaps(FILE *stream, bool unfinished, size_t failed) {
    if (failed) {
        ptc_markup_element(stream, "p class=\"warning\"",
                           "Results that failed their check: %zu. They are left out of the answer "
                           "and of the charts.",
                           failed);
    }
    if (unfinished) {
        fputs("<p class=\"warning\">A run did not finish. These are the results it had.</p>\n",
              stream);
    }
}

static ptc_status answer_results(FILE *stream, const ptc_page *page, const ptc_source *source,
                                 ptc_error *error) {
    ptc_verdict verdict;
    PTC_TRY(ptc_verdict_reach(source, &verdict, error));
    open_answer(stream);
    if (verdict.case_count) {
        state_cost(stream, source, &verdict);
    } else {
        fputs("The cost of ", stream);
        name_embedding(stream, source);
        fputs(" was not measured: that takes verified runs of both the routed and the direct "
              "variant.</p>\n<p>",
              stream);
    }
    state_hop(stream, source, verdict.hop_us);
    fputs("</p>\n", stream);
    warn_of_gaps(stream, is_unfinished(source), verdict.failed_count);
    close_answer(stream, page, source);
    return PTC_OK;
}

typedef struct comparison {
    json_t *holder; /* of "rows" */
    const ptc_source *cheapest, *dearest;
    double least, greatest;
    bool mixed; /* some are measured and some not */
    bool unfinished;
    size_t failed_count;
} comparison;

static json_t *ratio_if_any(const ptc_verdict *verdict, double ratio) {
    return ptc_json_real(verdict->case_count ? ratio : NAN);
}

static const char *opening_of(const ptc_source *source) {
    return bases[ptc_source_basis(source)].opening;
}

static void rank_run(comparison *runs, const ptc_source *source, double median) {
    runs->mixed |= runs->cheapest && strcmp(opening_of(source), opening_of(runs->cheapest)) != 0;
    if (!runs->cheapest || median < runs->least) {
        runs->cheapest = source;
        runs->least = median;
    }
    if (!runs->dearest || median > runs->greatest) {
        runs->dearest = source;
        runs->greatest = median;
    }
}

static ptc_status compare_run(comparison *runs, const ptc_page *page, const ptc_source *source,
                              ptc_error *error) {
    ptc_verdict verdict;
    PTC_TRY(ptc_verdict_reach(source, &verdict, error));
    if (verdict.case_count) {
        rank_run(runs, source, verdict.median);
    }
    runs->unfinished |= is_unfinished(source);
    runs->failed_count += verdict.failed_count;
    return ptc_document_append(
        runs->holder, "rows", error, "{s:o, s:O, s:o, s:o, s:o, s:I, s:o, s:s, s:s}", "run",
        ptc_json_text(ptc_page_source_name(page, source).text), "of", source->document, "median",
        ratio_if_any(&verdict, verdict.median), "least",
        ratio_if_any(&verdict, verdict.least.ratio), "greatest",
        ratio_if_any(&verdict, verdict.greatest.ratio), "cases", (json_int_t)verdict.case_count,
        "hop_us", ptc_json_real(verdict.hop_us), "times", bases[ptc_source_basis(source)].label,
        "remark",
        verdict.failed_count    ? "wrong results"
        : is_unfinished(source) ? "unfinished"
                                : "");
}

static void state_range(FILE *stream, const ptc_page *page, const comparison *runs) {
    if (!runs->cheapest) {
        fputs("No run has verified times of both the routed and the direct variant.</p>\n", stream);
        return;
    }
    fprintf(stream, "%s, the embeddings take from <strong>%.2f&#215;</strong> (",
            runs->mixed ? "Across these runs" : opening_of(runs->cheapest), runs->least);
    ptc_markup_text(stream, ptc_page_source_name(page, runs->cheapest).text);
    fprintf(stream, ") to <strong>%.2f&#215;</strong> (", runs->greatest);
    ptc_markup_text(stream, ptc_page_source_name(page, runs->dearest).text);
    fputs(") the time of direct messages.</p>\n<p>Each figure is the median over a run's cases, so "
          "compare runs of the same operations and sizes.</p>\n",
          stream);
}

static ptc_status compare_results(FILE *stream, const ptc_page *page, ptc_error *error) {
    static const ptc_column columns[] = {{"run", "run", 0},
                                         {"of.guest", "guest", 0},
                                         {"median", "routed \u00f7 direct", 2},
                                         {"least", "least", 2},
                                         {"greatest", "greatest", 2},
                                         {"cases", "cases", 0},
                                         {"hop_us", "one hop (\u00b5s)", 2},
                                         {"times", "times", 0},
                                         {"remark", "remark", 0}};
    comparison runs = {.holder = json_object()};
    ptc_status status = PTC_OK;
    for (int i = 0; status == PTC_OK && i < page->source_count; i++) {
        if (page->sources[i].kind == PTC_SOURCE_RESULTS) {
            status = compare_run(&runs, page, &page->sources[i], error);
        }
    }
    if (status == PTC_OK) {
        const ptc_table table = {NULL, json_object_get(runs.holder, "rows"), columns,
                                 PTC_LENGTH(columns), false};
        open_answer(stream);
        state_range(stream, page, &runs);
        status = ptc_markup_table(stream, NULL, &table, error);
        warn_of_gaps(stream, runs.unfinished, runs.failed_count);
        fputs("</div>\n", stream);
    }
    json_decref(runs.holder);
    return status;
}

static bool is_direct(const ptc_source *source) {
    return strcmp(text_of(source, "variant"), "direct") == 0;
}

static void state_slowdown(FILE *stream, const ptc_page *page, const ptc_source *routed) {
    static const char *const same[] = {"program", "machine", "guest", "progress"};
    for (const ptc_source *other = page->sources; other < page->sources + page->source_count;
         other++) {
        const double direct_s = ptc_json_number_at(other->document, "seconds");
        bool is_twin = other->kind == PTC_SOURCE_STATISTICS && is_direct(other) && direct_s > 0;
        for (size_t i = 0; i < PTC_LENGTH(same); i++) {
            is_twin &= strcmp(text_of(routed, same[i]), text_of(other, same[i])) == 0;
        }
        if (is_twin) {
            ptc_markup_element(stream, "p", "That is %.2f\u00d7 the time of the direct run in %s.",
                               ptc_json_number_at(routed->document, "seconds") / direct_s,
                               other->path);
        }
    }
}

static void answer_statistics(FILE *stream, const ptc_page *page, const ptc_source *source) {
    const double messages = ptc_json_number_at(source->document, "messages");
    open_answer(stream);
    if (is_direct(source)) {
        ptc_markup_format(stream, "On the links of %s itself", text_of(source, "guest"));
    } else {
        fputs("Under ", stream);
        name_embedding(stream, source);
    }
    if (messages > 0) {
        fprintf(
            stream,
            ", the program's %s messages took <strong>%.2f hops</strong> each on average.</p>\n",
            ptc_count_text(messages).text, ptc_json_number_at(source->document, "hops") / messages);
    } else {
        fputs(", the program sent no messages.</p>\n", stream);
    }
    ptc_markup_element(stream, "p", "It sent %s bytes and ran for %.3g s.",
                       ptc_count_text(ptc_json_number_at(source->document, "bytes")).text,
                       ptc_json_number_at(source->document, "seconds"));
    if (!is_direct(source)) {
        state_slowdown(stream, page, source);
    }
    close_answer(stream, page, source);
}

static void answer_embedding(FILE *stream, const ptc_page *page, const ptc_source *source) {
    const double hops = ptc_json_number_at(source->measures, "dilation");
    const double routes = ptc_json_number_at(source->measures, "round_congestion");
    open_answer(stream);
    fputs("Under ", stream);
    name_embedding(stream, source);
    fprintf(stream,
            ", a message to a neighbour takes up to <strong>%.0f hop%s</strong>, and a link "
            "carries up to <strong>%.0f route%s</strong> in one round.</p>\n",
            hops, hops == 1 ? "" : "s", routes, routes == 1 ? "" : "s");
    close_answer(stream, page, source);
}

static void warn_of_bases(FILE *stream, const ptc_page *page) {
    bool seen[PTC_BASES] = {false};
    for (int i = 0; i < page->source_count; i++) {
        const ptc_basis basis = ptc_source_basis(&page->sources[i]);
        if (!seen[basis] && bases[basis].warning) {
            ptc_markup_element(stream, "p class=\"warning\"", "%s", bases[basis].warning);
        }
        seen[basis] = true;
    }
}

ptc_status ptc_page_answer(FILE *stream, const ptc_page *page, ptc_error *error) {
    const ptc_source *end = page->sources + page->source_count;
    const int runs = ptc_page_count(page, PTC_SOURCE_RESULTS);
    PTC_TRY(runs > MOST_SENTENCES ? compare_results(stream, page, error) : PTC_OK);
    for (const ptc_source *source = page->sources; source < end && runs <= MOST_SENTENCES;
         source++) {
        if (source->kind == PTC_SOURCE_RESULTS) {
            PTC_TRY(answer_results(stream, page, source, error));
        }
    }
    if (runs > 0) {
        fputs("<p>The ratio, routed &#247; direct, mixes three things: the extra hops, the "
              "congestion where routes share a link, and the relays' work. The cost of one hop "
              "isolates the first.</p>\n",
              stream);
        warn_of_bases(stream, page);
    }
    for (const ptc_source *source = page->sources; source < end; source++) {
        if (source->kind == PTC_SOURCE_STATISTICS) {
            answer_statistics(stream, page, source);
        }
    }
    if (runs == 0) {
        warn_of_bases(stream, page);
    }
    for (const ptc_source *source = page->sources; source < end; source++) {
        if (source->kind == PTC_SOURCE_EMBEDDING) {
            answer_embedding(stream, page, source);
        }
    }
    return PTC_OK;
}
