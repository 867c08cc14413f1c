/* The report: one HTML page that needs no other file, no network and no scripts. */
#ifndef PTC_PAGE_H
#define PTC_PAGE_H

#include "source.h"

#include <stdio.h>

typedef struct ptc_page {
    const ptc_source *sources;
    int source_count;
    bool *no_gnuplot; /* set if a chart is missing for that reason */
} ptc_page;

/* A ptc_content_writer for a ptc_page. */
ptc_status ptc_page_write(FILE *stream, const void *page, ptc_error *error);

/* Its sections. Each writes nothing where the sources have nothing for it. */
ptc_status ptc_page_answer(FILE *stream, const ptc_page *page, ptc_error *error);
ptc_status ptc_page_timings(FILE *stream, const ptc_page *page, ptc_error *error);
ptc_status ptc_page_machines(FILE *stream, const ptc_page *page, ptc_error *error);

/* "paper on pt:2x2", and the file's name where another source would be called the same. */
ptc_source_name ptc_page_source_name(const ptc_page *page, const ptc_source *source);

int ptc_page_count(const ptc_page *page, ptc_source_kind kind);

/* "between hosts" for between_hosts. */
const char *ptc_link_class_words(const char *link_class);

/* A result that failed its check is shown in the tables alone. */
bool ptc_result_counts(const json_t *result);

#endif
