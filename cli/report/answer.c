/* The top of the page: for each file, the answer in a sentence and what qualifies it. */
#include "allocate.h"
#include "document.h"
#include "failure.h"
#include "page.h"
#include "pictures/markup.h"
#include "values.h"

#include <math.h>

static const char *text_of(const ptc_source *source, const char *key) {
    return ptc_json_string_at(source->document, key);
}

static bool flag_of(const ptc_source *source, const char *key) {
    return json_is_true(json_object_get(source->document, key));
}

static void name_embedding(FILE *stream, const ptc_source *source) {
    const char *failures = text_of(source, "failures");
    ptc_markup_format(stream, "the %s embedding of %s in %s%s%s", text_of(source, "embedding"),
                      text_of(source, "guest"), text_of(source, "machine"),
                      *failures ? " without " : "", failures);
}

typedef struct cost {
    double ratio;
    const json_t *result;
} cost;

static int by_ratio(const void *first, const void *second) {
    const cost *a = first;
    const cost *b = second;
    return (a->ratio > b->ratio) - (a->ratio < b->ratio);
}

static void name_case(FILE *stream, const json_t *result) {
    char size[PTC_QUANTITY_CAPACITY];
    ptc_markup_format(
        stream, "%s of %s", ptc_json_string_at(result, "operation"),
        ptc_size_text((int64_t)fmin(ptc_json_number_at(result, "bytes"), 0x1p53), size));
}

/* `costs` is in ascending order. */
static void state_cost(FILE *stream, const ptc_source *source, const cost *costs, size_t count) {
    fputs(flag_of(source, "simulated") ? "On the simulated machine, " : "On this hardware, ",
          stream);
    name_embedding(stream, source);
    fprintf(stream, " takes <strong>%.2f&#215;</strong> the time of direct messages",
            (costs[(count - 1) / 2].ratio + costs[count / 2].ratio) / 2);
    if (count == 1) {
        fputs(" for ", stream);
        name_case(stream, costs[0].result);
        fputs(".</p>\n<p>", stream);
        return;
    }
    fprintf(stream, ".</p>\n<p>That is the median of %zu cases, which run from %.2f&#215; (", count,
            costs[0].ratio);
    name_case(stream, costs[0].result);
    fprintf(stream, ") to %.2f&#215; (", costs[count - 1].ratio);
    name_case(stream, costs[count - 1].result);
    fputs("). ", stream);
}

static void state_hop(FILE *stream, const ptc_source *source) {
    double fitted_us = ptc_json_number_at(source->document, "fit.latency_us");
    double given_us = ptc_json_number_at(source->document, "figures.latency_us");
    if (isfinite(fitted_us)) {
        fprintf(stream, "One hop costs <strong>%.4g &#181;s</strong>, fitted from ping-pongs.",
                fitted_us);
    } else if (flag_of(source, "simulated") && isfinite(given_us)) {
        fprintf(stream, "One hop costs <strong>%.4g &#181;s</strong>, the links' latency.",
                given_us);
    } else {
        fputs("This run did not measure the cost of one hop.", stream);
    }
}

static void state_warnings(FILE *stream, const ptc_source *source, size_t failed) {
    if (failed) {
        ptc_markup_element(stream, "p class=\"warning\"",
                           "Results that failed their check: %zu. They are left out of this figure "
                           "and of the charts.",
                           failed);
    }
    if (json_is_false(json_object_get(source->document, "complete"))) {
        fputs("<p class=\"warning\">The run did not finish. These are the results it had.</p>\n",
              stream);
    }
    if (flag_of(source, "simulated")) {
        fputs("<p class=\"warning\">These times are simulated, and leave out computation.</p>\n",
              stream);
    } else if (flag_of(source, "oversubscribed")) {
        fputs("<p class=\"warning\">There were more ranks than cores, so these times show the "
              "scheduler more than the network.</p>\n",
              stream);
    }
}

static ptc_status answer_results(FILE *stream, const ptc_source *source, bool *has_ratio,
                                 ptc_error *error) {
    const json_t *results = json_object_get(source->document, "results");
    cost *costs = ptc_allocate((int64_t)json_array_size(results), sizeof *costs);
    if (!costs) {
        return PTC_FAIL_MEMORY(error);
    }
    size_t count = 0;
    size_t failed = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        double ratio = ptc_json_number_at(result, "dilation_cost");
        failed += !ptc_result_counts(result);
        if (ptc_result_counts(result) && ratio > 0) {
            costs[count++] = (cost){ratio, result};
        }
    }
    qsort(costs, count, sizeof *costs, by_ratio);
    if (count) {
        state_cost(stream, source, costs, count);
        *has_ratio = true;
    } else {
        fputs("The cost of ", stream);
        name_embedding(stream, source);
        fputs(" was not measured: that takes verified runs of both the routed and the direct "
              "variant.</p>\n<p>",
              stream);
    }
    free(costs);
    state_hop(stream, source);
    fputs("</p>\n", stream);
    state_warnings(stream, source, failed);
    return PTC_OK;
}

static void answer_statistics(FILE *stream, const ptc_source *source) {
    double messages = ptc_json_number_at(source->document, "messages");
    double hops = ptc_json_number_at(source->document, "hops");
    fputs("Under ", stream);
    name_embedding(stream, source);
    ptc_markup_format(stream, ", the program's %.0f %s messages", messages,
                      text_of(source, "variant"));
    fprintf(stream, " took <strong>%.2f hops</strong> each on average.</p>\n",
            messages > 0 ? hops / messages : 0);
    ptc_markup_element(stream, "p", "They carried %.0f bytes, and the run took %.3g s.",
                       ptc_json_number_at(source->document, "bytes"),
                       ptc_json_number_at(source->document, "seconds"));
    state_warnings(stream, source, 0);
}

static void answer_embedding(FILE *stream, const ptc_source *source) {
    fputs("Under ", stream);
    name_embedding(stream, source);
    fprintf(stream,
            ", a message to a neighbour takes up to <strong>%.0f hops</strong>, and up to "
            "<strong>%.0f routes</strong> share a link in one round.</p>\n",
            ptc_json_number_at(source->measures, "dilation"),
            ptc_json_number_at(source->measures, "round_congestion"));
}

ptc_status ptc_page_answer(FILE *stream, const ptc_page *page, ptc_error *error) {
    bool has_ratio = false;
    for (int kind = 0; kind < PTC_SOURCE_KINDS; kind++) {
        for (int i = 0; i < page->source_count; i++) {
            const ptc_source *source = &page->sources[i];
            if ((int)source->kind != kind) {
                continue;
            }
            fputs("<div class=\"answer\"><p class=\"lead\">", stream);
            if (kind == PTC_SOURCE_RESULTS) {
                PTC_TRY(answer_results(stream, source, &has_ratio, error));
            } else {
                (kind == PTC_SOURCE_STATISTICS ? answer_statistics : answer_embedding)(stream,
                                                                                       source);
            }
            if (page->source_count > 1) {
                ptc_markup_element(stream, "p class=\"aside\"", "%s", source->path);
            }
            fputs("</div>\n", stream);
        }
        if (kind == PTC_SOURCE_RESULTS && has_ratio) {
            fputs("<p>The ratio, routed &#247; direct, mixes three things: the extra hops, the "
                  "congestion where routes share a link, and the relays' work. The cost of one hop "
                  "isolates the first.</p>\n",
                  stream);
        }
    }
    return PTC_OK;
}
