/* The report: one HTML page that needs no other file, no network and no scripts. */
#ifndef PTC_PAGE_H
#define PTC_PAGE_H

#include "failure.h"
#include "output.h"
#include "source.h"

/* Nothing that works on a page returns a status. The page keeps its first failure, and owns every
 * list and text that is made for it. Set `error`, the folder and the sources, zero the rest, and
 * start it. */
typedef struct ptc_page {
    ptc_error *error;
    const char *figure_folder; /* gets a copy of each chart; or NULL */
    ptc_status status;
    ptc_source *sources;
    int source_count;
    json_t *rows; /* see rows.h */

    FILE *stream;
    const char *section, *heading, *explanation; /* not written until something follows them */
    bool section_is_open, in_paragraph;
    bool no_gnuplot; /* a chart is missing for that reason */
    json_t *kept, *colours, *figure_names, *machines, *papers_dilations;
} ptc_page;

void ptc_page_start(ptc_page *page);
void ptc_page_release(ptc_page *page);

/* Runs a call that takes page->error, unless the page has failed. */
#define PTC_PAGE_TRY(page, call)                                                                   \
    ((void)((page)->status = (page)->status == PTC_OK ? (call) : (page)->status))
/* For a call that fails only without memory. */
void ptc_page_check(ptc_page *page, bool succeeded);

/* Takes over a new value, and returns it. */
json_t *ptc_page_keep(ptc_page *page, json_t *value);
#define PTC_FORMAT_AT(place) __attribute__((format(printf, place, (place) + 1)))
const char *ptc_page_text(ptc_page *page, const char *format, ...) PTC_FORMAT_AT(2);
/* Three digits and a unit: "42.1 µs". */
const char *ptc_page_time(ptc_page *page, double time_us);
const char *ptc_page_size(ptc_page *page, double bytes);

/* The unit in which to draw times up to `longest_us`. */
typedef struct ptc_time_unit {
    const char *name, *axis_label;
    double us;
} ptc_time_unit;
ptc_time_unit ptc_time_unit_for(double longest_us);

/* These start a paragraph, and ptc_page_say goes on with it. All escape their text, and set what
 * stands between two asterisks of `format` in bold. `style` is "", "lead", "aside" or "warning". */
void ptc_page_paragraph(ptc_page *page, const char *style, const char *format, ...)
    PTC_FORMAT_AT(3);
void ptc_page_say(ptc_page *page, const char *format, ...) PTC_FORMAT_AT(2);

/* Appears only if something is written before the next heading or section. */
void ptc_page_heading(ptc_page *page, const char *heading, const char *explanation);
/* A table of a list that is not empty. */
void ptc_page_table(ptc_page *page, const json_t *rows, const ptc_column *columns, size_t count);
/* Ends the paragraph, writes the headings that are due, and returns the stream for raw HTML. */
FILE *ptc_page_block(ptc_page *page);

/* Calls `write`, and returns whether that wrote anything. Otherwise the section is left out. */
bool ptc_page_section(ptc_page *page, const char *title, bool open, void (*write)(ptc_page *page));

#endif
