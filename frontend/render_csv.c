/* RFC 4180, with Unix line ends. */
#include "cells.h"
#include "failure.h"

#include <stdlib.h>
#include <string.h>

/* A spreadsheet would run such text as a formula. An apostrophe in front keeps it text. */
static bool looks_like_formula(const char *text) {
    text += strspn(text, " ");
    return *text && strchr("=+-@\t\r\n", *text);
}

static void print_field(FILE *stream, const char *text, bool is_number) {
    /* Some spreadsheets split at semicolons and tabs too. */
    bool quoted = strpbrk(text, ",;\t\"\r\n");
    fputs(quoted ? "\"" : "", stream);
    fputs(!is_number && looks_like_formula(text) ? "'" : "", stream);
    for (; *text; text++) {
        fputs(*text == '"' ? "\"" : "", stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"" : "", stream);
}

static void print_headings(FILE *stream, const ptc_table *table) {
    for (size_t column = 0; column < table->column_count; column++) {
        for (const char *at = table->columns[column].key; *at; at++) {
            fputc(*at == '.' ? '_' : *at, stream);
        }
        fputc(column + 1 < table->column_count ? ',' : '\n', stream);
    }
}

ptc_status ptc_render_csv(FILE *stream, const void *view, ptc_error *error) {
    const ptc_view *shown = view;
    const ptc_table *table = &shown->tables[shown->csv_table];
    print_headings(stream, table);
    for (size_t row = 0; row < ptc_table_row_count(table); row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const json_t *value = ptc_table_cell(shown->document, table, row, column);
            char *text = ptc_cell_text(value, PTC_EVERY_DIGIT);
            if (!text) {
                return PTC_FAIL_MEMORY(error);
            }
            print_field(stream, text, json_is_number(value));
            free(text);
            fputc(column + 1 < table->column_count ? ',' : '\n', stream);
        }
    }
    return PTC_OK;
}
