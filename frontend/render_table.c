/* Aligned columns for a terminal. */
#include "cells.h"
#include "failure.h"
#include "messages.h"

#include <stdlib.h>
#include <string.h>

/* The text of a table as it will stand, headings included. */
typedef struct grid {
    size_t line_count;
    size_t field_count;
    char **texts; /* line by line */
    int *widths;  /* by field */
    bool *right;  /* by field: it holds numbers */
} grid;

/* In characters, taking the text as UTF-8. */
static int text_width(const char *text) {
    int width = 0;
    for (; text && *text; text++) {
        width += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return width;
}

/* `place` counts the columns that are shown. Row 0 is the heading. */
static bool fill_column(grid *cells, const json_t *document, const ptc_table *table, size_t column,
                        size_t place) {
    size_t row_count = ptc_table_row_count(table);
    for (size_t row = 0; row <= row_count; row++) {
        const json_t *value = row ? ptc_table_cell(document, table, row - 1, column) : NULL;
        char *text = row ? ptc_cell_text(value, table->columns[column].decimals)
                         : strdup(table->columns[column].title);
        if (!text) {
            return false;
        }
        size_t line = table->sideways ? place : row;
        size_t field = table->sideways ? row : place;
        cells->texts[line * cells->field_count + field] = text;
        if (text_width(text) > cells->widths[field]) {
            cells->widths[field] = text_width(text);
        }
        cells->right[field] |= json_is_number(value) && !(table->sideways && row_count == 1);
    }
    return true;
}

static void print_grid(FILE *stream, const grid *cells) {
    for (size_t line = 0; line < cells->line_count; line++) {
        int owed = 0; /* spaces are held back, so that no line ends in them */
        for (size_t field = 0; field < cells->field_count; field++) {
            const char *text = cells->texts[line * cells->field_count + field];
            int spare = cells->widths[field] - text_width(text);
            fprintf(stream, "%*s", owed + (cells->right[field] ? spare : 0), "");
            ptc_print_plain(stream, text);
            owed = 2 + (cells->right[field] ? 0 : spare);
        }
        fputc('\n', stream);
    }
}

static bool print_table(FILE *stream, const json_t *document, const ptc_table *table) {
    size_t rows = ptc_table_row_count(table) + 1;
    size_t columns = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        columns += ptc_table_has_column(document, table, column);
    }
    if (columns == 0) {
        return true;
    }
    grid cells = {.line_count = table->sideways ? columns : rows,
                  .field_count = table->sideways ? rows : columns};
    cells.texts = calloc(rows * columns, sizeof *cells.texts);
    cells.widths = calloc(cells.field_count, sizeof *cells.widths);
    cells.right = calloc(cells.field_count, sizeof *cells.right);
    bool filled = cells.texts && cells.widths && cells.right;
    for (size_t column = 0, place = 0; filled && column < table->column_count; column++) {
        if (ptc_table_has_column(document, table, column)) {
            filled = fill_column(&cells, document, table, column, place++);
        }
    }
    if (filled) {
        print_grid(stream, &cells);
    }
    for (size_t i = 0; cells.texts && i < rows * columns; i++) {
        free(cells.texts[i]);
    }
    free(cells.texts);
    free(cells.widths);
    free(cells.right);
    return filled;
}

ptc_status ptc_render_table(FILE *stream, const void *view, ptc_error *error) {
    const ptc_view *shown = view;
    const char *gap = "";
    for (size_t i = 0; i < shown->table_count; i++) {
        const ptc_table *table = &shown->tables[i];
        if (ptc_table_row_count(table) == 0) {
            continue;
        }
        fputs(gap, stream);
        gap = "\n";
        if (table->title) {
            ptc_print_plain(stream, table->title);
            fputc('\n', stream);
        }
        if (!print_table(stream, shown->document, table)) {
            return PTC_FAIL_MEMORY(error);
        }
    }
    const json_t *notes = json_object_get(shown->document, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++) {
        fputs(i ? "" : gap, stream);
        ptc_print_plain(stream, json_string_value(json_array_get(notes, i)));
        fputc('\n', stream);
    }
    return PTC_OK;
}
