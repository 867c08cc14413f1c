#include "page.h"

#include "files.h"
#include "pictures/markup.h"
#include "values.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void ptc_page_start(ptc_page *page) {
    page->kept = json_array();
    page->rows = ptc_page_keep(page, json_array());
    page->colours = ptc_page_keep(page, json_object());
    page->figure_names = ptc_page_keep(page, json_object());
    page->machines = ptc_page_keep(page, json_object());
    page->papers_dilations = ptc_page_keep(page, json_object());
}

void ptc_page_release(ptc_page *page) {
    json_decref(page->kept);
}

void ptc_page_check(ptc_page *page, bool succeeded) {
    PTC_PAGE_TRY(page, succeeded ? PTC_OK : PTC_FAIL_MEMORY(page->error));
}

json_t *ptc_page_keep(ptc_page *page, json_t *value) {
    const bool kept = json_array_append_new(page->kept, value) == 0;
    ptc_page_check(page, kept);
    return kept ? value : NULL;
}

const char *ptc_page_text(ptc_page *page, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    text = vasprintf(&text, format, arguments) < 0 ? NULL : text;
    va_end(arguments);
    const json_t *kept = ptc_page_keep(page, text ? ptc_json_text(text) : NULL);
    free(text);
    return kept ? json_string_value(kept) : "";
}

ptc_time_unit ptc_time_unit_for(double longest_us) {
    static const ptc_time_unit units[] = {
        {"\u00b5s", "time (\u00b5s)", 1}, {"ms", "time (ms)", 1e3}, {"s", "time (s)", 1e6}};
    return units[(longest_us >= 1e3) + (longest_us >= 1e6)];
}

const char *ptc_page_time(ptc_page *page, double time_us) {
    const ptc_time_unit unit = ptc_time_unit_for(time_us);
    const double value = time_us / unit.us;
    return ptc_page_text(page, "%.*f\u00a0%s", value < 10 ? 2 : value < 100, value, unit.name);
}

const char *ptc_page_size(ptc_page *page, double bytes) {
    char size[PTC_QUANTITY_CAPACITY];
    return ptc_page_text(page, "%s", ptc_size_text((int64_t)fmin(fmax(bytes, 0), 0x1p53), size));
}

static void end_paragraph(ptc_page *page) {
    fputs(page->in_paragraph ? "</p>\n" : "", page->stream);
    page->in_paragraph = false;
}

FILE *ptc_page_block(ptc_page *page) {
    end_paragraph(page);
    if (page->section) {
        fprintf(page->stream, "<section><details%s><summary><h2>%s</h2></summary>\n",
                page->section_is_open ? " open" : "", page->section);
    }
    if (page->heading) {
        ptc_markup_element(page->stream, "h3", "%s", page->heading);
    }
    if (page->explanation) {
        ptc_markup_element(page->stream, "p", "%s", page->explanation);
    }
    page->section = page->heading = page->explanation = NULL;
    return page->stream;
}

void ptc_page_heading(ptc_page *page, const char *heading, const char *explanation) {
    page->heading = heading;
    page->explanation = explanation;
}

bool ptc_page_section(ptc_page *page, const char *title, bool open, void (*write)(ptc_page *page)) {
    page->section = title;
    page->section_is_open = open;
    write(page);
    const bool written = !page->section;
    end_paragraph(page);
    fputs(written ? "</details></section>\n" : "", page->stream);
    page->section = page->heading = page->explanation = NULL;
    return written;
}

static void say(FILE *stream, const char *format, va_list arguments) {
    char marked[512], text[4096];
    snprintf(marked, sizeof marked, "%s", format);
    for (char *star = marked; (star = strchr(star, '*'));) {
        *star = '\a'; /* the arguments may have asterisks of their own */
    }
    vsnprintf(text, sizeof text, marked, arguments);
    bool bold = false;
    for (char *rest = text; rest; bold = !bold) {
        fputs(bold ? "<strong>" : "", stream);
        ptc_markup_text(stream, strsep(&rest, "\a"));
        fputs(bold ? "</strong>" : "", stream);
    }
}

void ptc_page_say(ptc_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(page->stream, format, arguments);
    va_end(arguments);
}

void ptc_page_paragraph(ptc_page *page, const char *style, const char *format, ...) {
    fprintf(ptc_page_block(page), "<p class=\"%s\">", style);
    page->in_paragraph = true;
    va_list arguments;
    va_start(arguments, format);
    say(page->stream, format, arguments);
    va_end(arguments);
}

void ptc_page_table(ptc_page *page, const json_t *rows, const ptc_column *columns, size_t count) {
    const ptc_table table = {NULL, rows, columns, count, false};
    if (json_array_size(rows) > 0) {
        PTC_PAGE_TRY(page, ptc_markup_table(ptc_page_block(page), NULL, &table, page->error));
    }
}
