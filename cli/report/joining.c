#include "joining.h"

#include "document.h"
#include "failure.h"

static bool agree(const json_t *first, const json_t *second, const char *key) {
    const json_t *a = json_object_get(first, key), *b = json_object_get(second, key);
    return a == b || json_equal(a, b);
}

/* Any key that a later release adds keeps files apart where it differs. */
static bool agree_except(json_t *first, json_t *second, const char *const *exceptions) {
    json_t *a = json_copy(first), *b = json_copy(second);
    for (; *exceptions; exceptions++) {
        json_object_del(a, *exceptions);
        json_object_del(b, *exceptions);
    }
    const bool are_equal = first == second || json_equal(a, b);
    json_decref(a);
    json_decref(b);
    return are_equal;
}

static bool share_an_operation(const json_t *first, const json_t *second) {
    for (size_t i = 0; i < json_array_size(first); i++) {
        for (size_t j = 0; j < json_array_size(second); j++) {
            if (agree(json_array_get(first, i), json_array_get(second, j), "operation")) {
                return true;
            }
        }
    }
    return false;
}

bool ptc_sources_can_join(const ptc_source *first, const ptc_source *second) {
    static const char *const of_a_file[] = {"results", "notes",       "complete", "fit",
                                            "figures", "environment", "files",    NULL};
    static const char *const date[] = {"date", NULL};
    json_t *a = first->document, *b = second->document;
    const bool are_measured = first->basis < PTC_BASIS_VIRTUAL;
    return ptc_source_is(first, "results") && ptc_source_is(second, "results") &&
           agree_except(a, b, of_a_file) &&
           agree_except(json_object_get(a, "environment"), json_object_get(b, "environment"),
                        date) &&
           (agree(a, b, "figures") ||
            (are_measured && json_object_get(a, "fit") && json_object_get(b, "fit"))) &&
           !share_an_operation(json_object_get(a, "results"), json_object_get(b, "results"));
}

static ptc_status add_file(json_t *document, const ptc_source *source, ptc_error *error) {
    return ptc_document_append(document, "files", error, "{s:o, s:O*, s:O*}", "file",
                               ptc_json_text(source->path), "date",
                               ptc_json_find(source->document, "environment.date"), "latency_us",
                               ptc_json_find(source->document, "fit.latency_us"));
}

ptc_status ptc_sources_join(ptc_source *first, const ptc_source *second, ptc_error *error) {
    json_t *whole = first->document;
    const json_t *part = second->document;
    PTC_TRY(json_object_get(whole, "files") ? PTC_OK : add_file(whole, first, error));
    PTC_TRY(add_file(whole, second, error));
    PTC_TRY(ptc_document_merge_notes(whole, part, error));
    if (json_is_false(json_object_get(part, "complete"))) {
        PTC_TRY(ptc_document_add(whole, error, "{s:b}", "complete", false));
    }
    if (!json_object_get(whole, "fit")) {
        PTC_TRY(ptc_document_add(whole, error, "{s:O*}", "fit", json_object_get(part, "fit")));
    }
    return json_array_extend(json_object_get(whole, "results"), json_object_get(part, "results")) ==
                   0
               ? PTC_OK
               : PTC_FAIL_MEMORY(error);
}
