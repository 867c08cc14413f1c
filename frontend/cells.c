#include "cells.h"

#include "document.h"

#include <math.h>
#include <stdlib.h>

size_t ptc_table_row_count(const ptc_table *table) {
    return json_is_object(table->rows) ? 1 : json_array_size(table->rows);
}

const json_t *ptc_table_cell(const json_t *document, const ptc_table *table, size_t row,
                             size_t column) {
    const json_t *object =
        json_is_object(table->rows) ? table->rows : json_array_get(table->rows, row);
    const json_t *value = ptc_json_find(object, table->columns[column].key);
    if (!value) {
        value = ptc_json_find(document, table->columns[column].key);
    }
    bool blank = json_is_null(value) || (json_is_string(value) && json_string_length(value) == 0);
    return blank ? NULL : value;
}

bool ptc_table_has_column(const json_t *document, const ptc_table *table, size_t column) {
    for (size_t row = 0; table->columns[column].title && row < ptc_table_row_count(table); row++) {
        if (ptc_table_cell(document, table, row, column)) {
            return true;
        }
    }
    return false;
}

static void print_real(FILE *stream, double value, int decimals) {
    if (decimals == PTC_EVERY_DIGIT) {
        fprintf(stream, "%.15g", value);
    } else if (value != 0 && fabs(value) < pow(10, -decimals)) {
        fprintf(stream, "%.2g", value); /* never show as zero what is not */
    } else {
        fprintf(stream, "%.*f", decimals, value);
    }
}

static void print_value(FILE *stream, const json_t *value, int decimals) {
    if (json_is_string(value)) {
        fputs(json_string_value(value), stream);
    } else if (json_is_real(value)) {
        print_real(stream, json_real_value(value), decimals);
    } else if (json_is_boolean(value) && decimals != PTC_EVERY_DIGIT) {
        fputs(json_is_true(value) ? "yes" : "no", stream);
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            fputs(i ? " " : "", stream);
            print_value(stream, json_array_get(value, i), decimals);
        }
    } else if (value) {
        json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(6));
    } else if (decimals != PTC_EVERY_DIGIT) {
        fputc('-', stream);
    }
}

char *ptc_cell_text(const json_t *value, int decimals) {
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (!stream) {
        return NULL;
    }
    print_value(stream, value, decimals);
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
