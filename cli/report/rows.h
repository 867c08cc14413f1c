/* Every result of every input as one flat object, which says all that produced it. The merged CSV
 * prints these rows, and the page's sections select and group them.
 *
 * Besides its plain values, a row has an object "page" for the sections' use:
 *
 *   source      the index of its source
 *   opening     of a sentence about it: "In simulation"
 *   timing      the clock, and all else that a time depends on but the links, in words
 *   conditions  the same with the links; a curve never mixes two of them
 *   work        such as "bcast with root 3", or a program's name
 *   case        the same with its size: "bcast of 8 B with root 3"
 *   machine     with its failures, and its routing and vertices a node where it has those
 *   family      "pt" for pt:4x4
 *   time_us     measured or predicted; null if the result failed its check
 *   result      the whole of it, with its lists
 *   rough       whether that time is a rough prediction
 */
#ifndef PTC_ROWS_H
#define PTC_ROWS_H

#include "document.h"
#include "page.h"

/* Adds the rows of `file`, as those of page->sources[source]. */
void ptc_rows_add(ptc_page *page, const ptc_source *file, int source);
ptc_status ptc_rows_write_csv(const json_t *rows, const char *path, ptc_error *error);

/* Declares `item` and its `item_index`. The outer loop runs once. */
#define PTC_EACH(item, list)                                                                       \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (const json_t *item##_list = (list), *(item);                                          \
             ((item) = json_array_get(item##_list, item##_index)); item##_index++)

json_t *ptc_rows_create(ptc_page *page);
/* Appends what json_pack makes of `format`. */
void ptc_rows_append(ptc_page *page, json_t *list, const char *format, ...);
void ptc_rows_extend(ptc_page *page, json_t *list, const json_t *more);

/* The rows of one kind of source, such as "cost". */
const json_t *ptc_rows_of(ptc_page *page, const char *kind);
/* The verified times of collectives and programs. */
const json_t *ptc_rows_timed(ptc_page *page);
/* The rows of `list` whose `key` is this text, or with a NULL `text` is a number. */
const json_t *ptc_rows_where(ptc_page *page, const json_t *list, const char *key, const char *text);
/* A list of lists, in order of first appearance, of the rows that agree in `keys`, which have
 * spaces between them. */
const json_t *ptc_rows_group(ptc_page *page, const json_t *list, const char *keys);
/* Whether that would give several lists. */
bool ptc_rows_differ(ptc_page *page, const json_t *list, const char *keys);
/* The first row in which `key` is least, or with a `sign` of -1 the last in which it is greatest.
 * NULL if it is never a number. */
const json_t *ptc_rows_least(const json_t *list, const char *key, int sign);
/* That least or greatest number, or NaN. */
double ptc_rows_extreme(const json_t *list, const char *key, int sign);
/* The row of least time among those of a variant, or NULL. */
const json_t *ptc_rows_quickest(ptc_page *page, const json_t *list, const char *variant);
/* The text at `key` of a list's first row. */
const char *ptc_rows_text(const json_t *list, const char *key);

bool ptc_row_is(const json_t *row, const char *key, const char *text);
const ptc_source *ptc_row_source(const ptc_page *page, const json_t *row);
/* "paper on pt:2x2", and the file's name where another source would be called the same. */
const char *ptc_row_source_name(ptc_page *page, const json_t *row);
/* The shortest name that tells a row's run from the others in `list`: its embedding, and where
 * that is not enough, its machine or its file. */
const char *ptc_row_run_name(ptc_page *page, const json_t *list, const json_t *row);

#endif
