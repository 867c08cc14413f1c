#include "sections.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"script-src 'none'\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n"
    "<title>ptcube report</title>\n<style>\n"
    "body{font:15px/1.5 system-ui,sans-serif;color:#1d2433;background:#fff;max-width:1180px;"
    "margin:0 auto;padding:24px;overflow-wrap:anywhere}\n"
    "h1{font-size:14px;font-weight:600;color:#667085;margin:0}\n"
    "section{margin-top:24px;padding-top:10px;border-top:1px solid #e4e7ec}\n"
    "h2{font-size:17px;display:inline}\n"
    "h3{font-size:16px;margin:24px 0 6px}\n"
    "p{max-width:900px;margin:6px 0}\n"
    ".lead{font-size:20px;line-height:1.35;margin-top:14px}\n"
    "section:first-of-type .lead:first-of-type{font-size:24px}\n"
    ".aside{color:#667085;font-size:13px}\n"
    ".warning{background:#fff6e0;border-left:4px solid #e69f00;padding:4px 10px}\n"
    "figure{display:inline-block;vertical-align:top;width:min(100%,570px);margin:14px 0;"
    "break-inside:avoid}\n"
    "@media(min-width:640px){figure{margin-right:16px}}\n"
    "figure:only-of-type:not(.chart){width:min(100%,820px);margin-right:0}\n"
    "figcaption{font-weight:600}\n"
    "svg{width:100%;height:auto;display:block}\n"
    ".wide{overflow-x:auto}\n"
    "table{border-collapse:collapse;font-size:13px;margin:8px 0}\n"
    "th,td{padding:3px 10px;text-align:left;border-bottom:1px solid #e4e7ec;vertical-align:top}\n"
    ".wide th{overflow-wrap:normal;vertical-align:bottom}\n"
    ".wide td{white-space:nowrap}\n"
    ".members th{min-width:min(240px,35vw)}\n"
    ".number{text-align:right;font-variant-numeric:tabular-nums}\n"
    "summary{cursor:pointer;color:#0b63b6;margin:6px 0}\n"
    "</style>\n</head>\n<body>\n<h1>ptcube report</h1>\n";

static void warn_if(ptc_page *page, bool condition, const char *warning) {
    if (condition) {
        ptc_page_paragraph(page, "warning", "%s", warning);
    }
}

/* What a reader must know before quoting any figure of the page. */
static void write_warnings(ptc_page *page) {
    size_t failed = 0;
    bool unfinished = false, crowded = false, no_computation = false, rough = false;
    PTC_EACH(row, page->rows) {
        const ptc_basis basis = ptc_row_source(page, row)->basis;
        failed += json_is_false(json_object_get(row, "verified"));
        crowded |= basis == PTC_BASIS_CROWDED;
        no_computation |= basis >= PTC_BASIS_VIRTUAL && !(ptc_json_number_at(row, "compute") > 0);
        rough |= json_is_true(ptc_json_find(row, "page.rough"));
    }
    const char *release = "";
    bool releases_differ = false;
    for (int i = 0; i < page->source_count; i++) {
        const char *own = ptc_json_string_at(page->sources[i].document, "environment.ptcube");
        releases_differ |= *release && *own && strcmp(release, own) != 0;
        release = *own ? own : release;
        unfinished |= json_is_false(json_object_get(page->sources[i].document, "complete"));
    }
    warn_if(page, releases_differ,
            "These results come from different releases of ptcube, whose times may differ.");
    warn_if(page, unfinished, "A run did not finish. These are the results it had.");
    warn_if(page, crowded,
            "There were more ranks than cores, so times on the wall clock show the scheduler more "
            "than the network.");
    warn_if(page, rough,
            "Some predictions are rough, and can be off by a factor of two. They are ringed in the "
            "charts and marked in the tables.");
    warn_if(page, failed > 0,
            ptc_page_text(page,
                          "Results that failed their check: %zu. They are left out of the answers "
                          "and of the charts.",
                          failed));
    if (no_computation) {
        ptc_page_paragraph(page, "aside",
                           "Off the wall clock, times leave out computation unless their chart "
                           "says otherwise.");
    }
}

void ptc_page_write(ptc_page *page, FILE *stream) {
    /* A detail is folded once a study has been written. */
    enum role { STUDY, ANSWER, DETAIL, FOLDED };
    static const struct {
        const char *title;
        void (*write)(ptc_page *page);
        enum role role;
    } sections[] = {
        {"The cost of a program", ptc_section_costs, STUDY},
        {"Where the time goes", ptc_section_explanations, STUDY},
        {"Cost against machine size", ptc_section_scaling, STUDY},
        {"Machine against machine", ptc_section_rivals, STUDY},
        {"Latency against load", ptc_section_traffic, STUDY},
        {"Slowdown against faults", ptc_section_faults, STUDY},
        {"What the embedding costs", ptc_section_embedding_costs, DETAIL},
        {"Runs of a program", ptc_section_runs, ANSWER},
        {"Embeddings", ptc_section_embeddings, ANSWER},
        {"Each operation, by message size", ptc_section_timings, DETAIL},
        {"The load on the machine", ptc_section_drawings, DETAIL},
        {"The environment, and all results", ptc_section_environments, FOLDED},
    };
    page->stream = stream;
    fputs(head, stream);
    write_warnings(page);
    ptc_page_block(page);
    bool has_study = false;
    for (size_t i = 0; i < PTC_LENGTH(sections) && page->status == PTC_OK; i++) {
        const enum role role = sections[i].role;
        const bool open = role < DETAIL || (role == DETAIL && !has_study);
        has_study |=
            ptc_page_section(page, sections[i].title, open, sections[i].write) && role == STUDY;
    }
    ptc_page_paragraph(page, "aside", "Made by ptcube " PTC_VERSION ".");
    fputs("</body>\n</html>\n", ptc_page_block(page));
}

const char *ptc_link_class_words(const char *link_class) {
    static const char *const words[][2] = {{"within_socket", "within a socket"},
                                           {"within_host", "within a host"},
                                           {"between_hosts", "between hosts"},
                                           {"mixed", "over mixed links"}};
    for (size_t i = 0; i < PTC_LENGTH(words); i++) {
        if (strcmp(link_class, words[i][0]) == 0) {
            return words[i][1];
        }
    }
    return link_class;
}
