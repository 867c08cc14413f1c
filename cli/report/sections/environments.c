/* Each run's notes, settings and hosts, and all its rows. */
#include "pictures/markup.h"
#include "sections.h"

static const ptc_column result_columns[] = {{"operation", "operation", 0},
                                            {"algorithm", "algorithm", 0},
                                            {"variant", "variant", 0},
                                            {"bytes", "bytes", 0},
                                            {"iterations", "iterations", 0},
                                            {"median_us", "median (\u00b5s)", 2},
                                            {"ci_low_us", "95% from", 2},
                                            {"ci_high_us", "95% to", 2},
                                            {"dilation_cost", "dilation cost", 2},
                                            {"predicted_us", "predicted (\u00b5s)", 2},
                                            {"rough", "rough", 0},
                                            {"lower_bound_us", "lower bound (\u00b5s)", 2},
                                            {"bound_ratio", "time \u00f7 bound", 2},
                                            {"verified", "verified", 0}};
static const ptc_column class_columns[] = {{"class", "links", 0},
                                           {"latency_us", "a hop (\u00b5s)", 3},
                                           {"bandwidth_bytes_us", "bandwidth (MB/s)", 0},
                                           {"overhead_us", "a message (\u00b5s)", 3}};
static const ptc_column hop_columns[] = {
    {"hops", "hops", 0}, {"messages", "messages", 0}, {"bytes", "bytes", 0}};
static const ptc_column collective_columns[] = {
    {"operation", "operation", 0}, {"algorithm", "algorithm", 0}, {"calls", "calls", 0}};
static const ptc_column call_columns[] = {{"call", "call", 0}, {"calls", "calls", 0}};
static const ptc_column host_columns[] = {
    {"name", "host", 0}, {"ranks", "ranks", 0}, {"sockets", "sockets", 0}, {"cores", "cores", 0}};
static const ptc_column binding_columns[] = {{"rank", "rank", 0},          {"node", "node", 0},
                                             {"host", "host", 0},          {"cpus", "CPUs", 0},
                                             {"bound", "bound", 0},        {"socket", "socket", 0},
                                             {"numa_node", "NUMA node", 0}};
static const ptc_column file_columns[] = {
    {"file", "file", 0}, {"date", "date", 0}, {"latency_us", "its own fit of a hop (\u00b5s)", 3}};

/* The lists that a file may hold. */
static const struct {
    const char *key, *title;
    const ptc_column *columns;
    size_t column_count;
} lists[] = {
    {"results", "All results", result_columns, PTC_LENGTH(result_columns)},
    {"fit.classes", "The fit by class of link", class_columns, PTC_LENGTH(class_columns)},
    {"hop_histogram", "Messages by hops", hop_columns, PTC_LENGTH(hop_columns)},
    {"collectives", "Collectives", collective_columns, PTC_LENGTH(collective_columns)},
    {"let_through", "Calls not routed", call_columns, PTC_LENGTH(call_columns)},
    {"environment.hosts", "Hosts", host_columns, PTC_LENGTH(host_columns)},
    {"environment.bindings", "Bindings", binding_columns, PTC_LENGTH(binding_columns)},
    {"environment.placement.hosts", "Hosts", host_columns, PTC_LENGTH(host_columns)},
    {"environment.placement.bindings", "Bindings", binding_columns, PTC_LENGTH(binding_columns)},
    {"files", "Files", file_columns, PTC_LENGTH(file_columns)}};

/* The results of the other kinds are in their own sections. */
static void write_lists(ptc_page *page, const ptc_source *source) {
    for (size_t i = !ptc_source_is(source, "results"); i < PTC_LENGTH(lists); i++) {
        const json_t *rows = ptc_json_find(source->document, lists[i].key);
        if (json_array_size(rows) > 0) {
            fprintf(ptc_page_block(page), "<details><summary>%s</summary>\n", lists[i].title);
            ptc_page_table(page, rows, lists[i].columns, lists[i].column_count);
            fputs("</details>\n", page->stream);
        }
    }
}

static void write_facts(ptc_page *page, const json_t *document) {
    static const char *const keys[] = {"program",         "machine",  "failures", "guest",
                                       "embedding",       "variant",  "ranks",    "oversubscribed",
                                       "clock",           "compute",  "seed",     "wall_seconds",
                                       "neighbour_share", "settings", "figures",  "fit.mean_error",
                                       "fit.max_error"};
    json_t *facts = ptc_page_keep(page, json_object());
    for (size_t i = 0; i < PTC_LENGTH(keys); i++) {
        PTC_PAGE_TRY(page, ptc_document_add(facts, page->error, "{s:O*}", keys[i],
                                            ptc_json_find(document, keys[i])));
    }
    json_object_update_missing(facts, json_object_get(document, "environment"));
    PTC_PAGE_TRY(page, ptc_markup_members(ptc_page_block(page), facts, page->error));
}

void ptc_section_environments(ptc_page *page) {
    for (int i = 0; i < page->source_count; i++) {
        const ptc_source *source = &page->sources[i];
        if (ptc_source_is(source, "embedding")) {
            continue;
        }
        ptc_page_heading(page, ptc_page_text(page, "%s", ptc_source_files(source).text), NULL);
        PTC_EACH(note, json_object_get(source->document, "notes")) {
            ptc_page_paragraph(page, "", "%s", json_is_string(note) ? json_string_value(note) : "");
        }
        write_facts(page, source->document);
        write_lists(page, source);
    }
}
