/* From a file to its rows. */
#include "cells.h"
#include "heading.h"
#include "rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These follow the origins. Each comes from the result, or else from its file. */
static const ptc_origin subjects[] = {{"oversubscribed", "oversubscribed"},
                                      {"complete", "complete"},
                                      {"dilation", "measures.dilation"},
                                      {"program", "program"},
                                      {"operation", "operation"},
                                      {"algorithm", "algorithm"},
                                      {"variant", "variant"},
                                      {"bytes", "bytes"}};

static const char *links_of(ptc_page *page, const json_t *row) {
    const double overhead_us = ptc_json_number_at(row, "overhead_us");
    const double bandwidth = ptc_json_number_at(row, "bandwidth_bytes_us");
    if (!(bandwidth > 0)) {
        return "";
    }
    const char *words = ptc_page_text(page, ", links of %.4g \u00b5s and %.4g GB/s",
                                      ptc_json_number_at(row, "latency_us"), bandwidth / 1000);
    if (overhead_us > 0) {
        words = ptc_page_text(page, "%s, %.4g \u00b5s a message", words, overhead_us);
    }
    if (ptc_row_is(row, "router", "hardware")) {
        words = ptc_page_text(page, "%s, hardware routers, packets of %.40s", words,
                              ptc_json_string_at(row, "packet"));
    }
    if (ptc_json_number_at(row, "injection_bytes_us") > 0) {
        words = ptc_page_text(page, "%s, injection of %.4g GB/s", words,
                              ptc_json_number_at(row, "injection_bytes_us") / 1000);
    }
    PTC_EACH(axis, json_object_get(row, "axis_bandwidth_bytes_us")) {
        words = ptc_page_text(page, "%s%s%.4g", words, axis_index ? "/" : ", GB/s by axis ",
                              json_number_value(axis) / 1000);
    }
    return words;
}

/* The settings that a time depends on, other than the links, where they are not the defaults. */
static const char *settings_of(ptc_page *page, const json_t *row, ptc_basis basis) {
    const double compute = ptc_json_number_at(row, "compute");
    const double chunk_bytes = ptc_json_number_at(row, "chunk_bytes");
    const char *words = "";
    if (basis >= PTC_BASIS_VIRTUAL && compute > 0) {
        words = ptc_page_text(page, ", CPU time \u00d7 %.4g", compute);
    }
    if (ptc_row_is(row, "switching", "store-and-forward")) {
        words = ptc_page_text(page, "%s, store-and-forward", words);
    }
    if (chunk_bytes > 0) {
        words = ptc_page_text(page, "%s, chunks of %s", words, ptc_page_size(page, chunk_bytes));
    }
    return words;
}

/* Like its failures, these set a machine apart from others of the same network. */
static const char *equipment_of(ptc_page *page, const json_t *row) {
    const char *routing = ptc_json_string_at(row, "routing");
    const double per_node = ptc_json_number_at(row, "per_node");
    return ptc_page_text(page, "%s%.40s%s", *routing ? ", " : "", routing,
                         per_node > 1 ? ptc_page_text(page, ", %.0f a node", per_node) : "");
}

/* It names the arguments that are not the benchmark's defaults. */
static const char *work_of(ptc_page *page, const json_t *row, bool with_size) {
    const char *words = ptc_json_string_at(row, "operation");
    const char *type = ptc_json_string_at(row, "type"), *op = ptc_json_string_at(row, "op");
    const double bytes = ptc_json_number_at(row, "bytes"), root = ptc_json_number_at(row, "root");
    if (!*words) {
        char *program = ptc_cell_text(json_object_get(row, "program"), PTC_EVERY_DIGIT);
        words = ptc_page_text(page, "%.255s", program && *program ? program : "the program");
        free(program);
        return words;
    }
    if (with_size && bytes >= 0 && !ptc_row_is(row, "operation", "barrier")) {
        words = ptc_page_text(page, "%.100s of %s", words, ptc_page_size(page, bytes));
    }
    if (*type && strcmp(type, ptc_row_is(row, "operation", "sort") ? "int64" : "int32") != 0) {
        words = ptc_page_text(page, "%s in %s", words, type);
    }
    if (*op && strcmp(op, "sum") != 0) {
        words = ptc_page_text(page, "%s by %s", words, op);
    }
    return root > 0 ? ptc_page_text(page, "%s with root %.0f", words, root) : words;
}

static double time_of(const json_t *row) {
    const double times_us[] = {ptc_json_number_at(row, "median_us"),
                               ptc_json_number_at(row, "seconds") * 1e6,
                               ptc_json_number_at(row, "predicted_us")};
    const bool counts = !json_is_false(json_object_get(row, "verified"));
    for (size_t i = 0; counts && i < PTC_LENGTH(times_us); i++) {
        if (!isnan(times_us[i])) {
            return times_us[i];
        }
    }
    return NAN;
}

static ptc_status add_words(ptc_page *page, json_t *row, const json_t *result, ptc_basis basis,
                            int source) {
    const char *spec = ptc_json_string_at(row, "machine");
    const char *failures = ptc_json_string_at(row, "failures");
    const char *clock = ptc_bases[basis].label, *settings = settings_of(page, row, basis);
    const char *links = basis >= PTC_BASIS_VIRTUAL ? links_of(page, row) : "";
    return ptc_document_add(
        row, page->error, "{s:{s:i, s:s, s:s+, s:s++, s:s, s:s, s:s, s:s#+, s:o, s:O, s:b}}",
        "page",                                                              //
        "source", source, "opening", ptc_bases[basis].opening,               //
        "timing", clock, settings, "conditions", clock, links, settings,     //
        "work", work_of(page, row, false), "case", work_of(page, row, true), //
        "machine",
        ptc_page_text(page, "%s%s%s%s", spec, *failures ? " without " : "", failures,
                      equipment_of(page, row)),
        "family", spec, (int)strcspn(spec, ":"), equipment_of(page, row), "time_us",
        ptc_json_real(time_of(row)), //
        "result", result, "rough",
        basis == PTC_BASIS_PREDICTED && json_is_true(json_object_get(row, "rough")));
}

static ptc_status add_row(ptc_page *page, const ptc_source *file, int source,
                          const json_t *result) {
    ptc_error *error = page->error;
    json_t *row = json_object(), *value;
    const char *key;
    if (json_array_append_new(page->rows, row) != 0) {
        return PTC_FAIL_MEMORY(error);
    }
    PTC_TRY(ptc_document_add(row, error, "{s:o, s:s}", "file", ptc_json_text(file->path), "kind",
                             file->kind->name));
    for (size_t i = 0; i < PTC_ORIGIN_COUNT + PTC_LENGTH(subjects); i++) {
        const ptc_origin *column =
            i < PTC_ORIGIN_COUNT ? &ptc_origins[i] : &subjects[i - PTC_ORIGIN_COUNT];
        value = ptc_json_find(result, column->key);
        PTC_TRY(ptc_document_add(row, error, "{s:O?}", column->heading,
                                 value ? value : ptc_json_find(file->document, column->key)));
    }
    json_object_foreach((json_t *)result, key, value) {
        if (!json_is_array(value) && !json_is_object(value) && strcmp(key, "format_version") != 0 &&
            (!json_object_get(row, key) || json_is_null(json_object_get(row, key)))) {
            PTC_TRY(ptc_document_add(row, error, "{s:O}", key, value));
        }
    }
    return add_words(page, row, result, file->basis, source);
}

void ptc_rows_add(ptc_page *page, const ptc_source *file, int source) {
    const json_t *results = json_object_get(file->document, "results");
    PTC_EACH(result, results) {
        PTC_PAGE_TRY(page, add_row(page, file, source, result));
    }
    if (!results) {
        PTC_PAGE_TRY(page, add_row(page, file, source, file->document));
    }
}
