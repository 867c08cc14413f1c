#include "rows.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

json_t *ptc_rows_create(ptc_page *page) {
    return ptc_page_keep(page, json_array());
}

void ptc_rows_append(ptc_page *page, json_t *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ptc_page_check(page, !json_array_append_new(list, json_vpack_ex(NULL, 0, format, arguments)));
    va_end(arguments);
}

void ptc_rows_extend(ptc_page *page, json_t *list, const json_t *more) {
    ptc_page_check(page, !json_array_extend(list, (json_t *)more));
}

const json_t *ptc_rows_where(ptc_page *page, const json_t *list, const char *key,
                             const char *text) {
    json_t *chosen = ptc_rows_create(page);
    PTC_EACH(row, list) {
        if (text ? ptc_row_is(row, key, text) : json_is_number(ptc_json_find(row, key))) {
            ptc_rows_append(page, chosen, "O", row);
        }
    }
    return chosen;
}

/* The values at `keys`, as one text that the caller frees. */
static char *group_name(ptc_page *page, const json_t *row, const char *keys) {
    json_t *values = json_array();
    for (size_t length; (length = strcspn(keys, " ")); keys += length + (keys[length] == ' ')) {
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)length, keys);
        ptc_rows_append(page, values, "O?", ptc_json_find(row, key));
    }
    char *name = json_dumps(values, 0);
    json_decref(values);
    return name;
}

const json_t *ptc_rows_group(ptc_page *page, const json_t *list, const char *keys) {
    json_t *groups = ptc_rows_create(page), *by_name = json_object();
    PTC_EACH(row, list) {
        char *name = group_name(page, row, keys);
        if (name && !json_object_get(by_name, name)) {
            json_object_set_new(by_name, name, json_array());
            ptc_rows_append(page, groups, "O", json_object_get(by_name, name));
        }
        ptc_rows_append(page, name ? json_object_get(by_name, name) : NULL, "O", row);
        free(name);
    }
    json_decref(by_name);
    return groups;
}

const json_t *ptc_rows_least(const json_t *list, const char *key, int sign) {
    const json_t *least = NULL;
    PTC_EACH(row, list) {
        const double value = ptc_json_number_at(row, key);
        if (!isnan(value) && (!least || (value < ptc_json_number_at(least, key)) == (sign > 0))) {
            least = row;
        }
    }
    return least;
}

double ptc_rows_extreme(const json_t *list, const char *key, int sign) {
    return ptc_json_number_at(ptc_rows_least(list, key, sign), key);
}

const char *ptc_rows_text(const json_t *list, const char *key) {
    return ptc_json_string_at(json_array_get(list, 0), key);
}

bool ptc_rows_differ(ptc_page *page, const json_t *list, const char *keys) {
    char *first = group_name(page, json_array_get(list, 0), keys);
    bool differ = false;
    for (size_t i = 1; first && !differ && i < json_array_size(list); i++) {
        char *name = group_name(page, json_array_get(list, i), keys);
        differ = name && strcmp(name, first) != 0;
        free(name);
    }
    free(first);
    return differ;
}

const json_t *ptc_rows_of(ptc_page *page, const char *kind) {
    return ptc_rows_where(page, page->rows, "kind", kind);
}

const json_t *ptc_rows_timed(ptc_page *page) {
    json_t *both = ptc_rows_create(page);
    ptc_rows_extend(page, both, ptc_rows_of(page, "results"));
    ptc_rows_extend(page, both, ptc_rows_of(page, "cost"));
    return ptc_rows_where(page, both, "page.time_us", NULL);
}

const json_t *ptc_rows_quickest(ptc_page *page, const json_t *list, const char *variant) {
    return ptc_rows_least(ptc_rows_where(page, list, "variant", variant), "page.time_us", 1);
}

bool ptc_row_is(const json_t *row, const char *key, const char *text) {
    return strcmp(ptc_json_string_at(row, key), text) == 0;
}

const ptc_source *ptc_row_source(const ptc_page *page, const json_t *row) {
    return &page->sources[json_integer_value(ptc_json_find(row, "page.source"))];
}

static ptc_source_name plain_name(const ptc_source *source) {
    const json_t *document = source->document;
    const char *failures = ptc_json_string_at(document, "failures");
    const bool on_wall = source->basis < PTC_BASIS_VIRTUAL;
    ptc_source_name name;
    snprintf(name.text, sizeof name.text, "%.30s on %.50s%s%.20s%s%s",
             ptc_json_string_at(document, "embedding"), ptc_json_string_at(document, "machine"),
             *failures ? " without " : "", failures, on_wall ? "" : ", ",
             on_wall ? "" : ptc_bases[source->basis].clock);
    return name;
}

const char *ptc_row_source_name(ptc_page *page, const json_t *row) {
    const ptc_source *source = ptc_row_source(page, row);
    const ptc_source_name name = plain_name(source);
    for (int i = 0; i < page->source_count; i++) {
        const ptc_source *other = &page->sources[i];
        if (other != source && other->kind == source->kind &&
            strcmp(plain_name(other).text, name.text) == 0) {
            return ptc_page_text(page, "%s (%s)", name.text, ptc_source_files(source).text);
        }
    }
    return ptc_page_text(page, "%s", name.text);
}

const char *ptc_row_run_name(ptc_page *page, const json_t *list, const json_t *row) {
    const char *embedding = ptc_json_string_at(row, "embedding");
    return ptc_rows_differ(page, ptc_rows_where(page, list, "embedding", embedding),
                           "page.source") ||
                   ptc_rows_differ(page, list, "page.machine")
               ? ptc_row_source_name(page, row)
               : embedding;
}

/* The columns are whatever plain values any row has, in the order in which they first appear. */
ptc_status ptc_rows_write_csv(const json_t *rows, const char *path, ptc_error *error) {
    json_t *keys = json_object(), *value;
    const char *key;
    bool failed = false;
    PTC_EACH(row, rows) {
        failed |= json_object_update_missing(keys, (json_t *)row) != 0;
    }
    json_object_del(keys, "page");
    ptc_column *columns = calloc(json_object_size(keys) + 1, sizeof *columns);
    ptc_table table = {.rows = rows, .columns = columns};
    ptc_status status = columns && !failed ? PTC_OK : PTC_FAIL_MEMORY(error);
    if (status == PTC_OK && json_object_size(keys) == 0) {
        status = PTC_FAIL(error, PTC_ERR_INPUT, "these files hold no results for a table");
    }
    if (status == PTC_OK) {
        json_object_foreach(keys, key, value) {
            columns[table.column_count++].key = key;
        }
        status = ptc_output_write(&(ptc_output){PTC_FORMAT_CSV, true, path},
                                  &(ptc_view){NULL, &table, 1, 0}, error);
    }
    free(columns);
    json_decref(keys);
    return status;
}
