#include "cells.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

static const ptc_column columns[] = {
    {"run", NULL, 0}, {"name", "name", 0}, {"time.us", "time", 2}, {"absent", "absent", 0}};

static void expect(ptc_content_writer *render, bool sideways, const char *json,
                   const char *expected) {
    json_t *document = json_loads(json, 0, NULL);
    REQUIRE(document);
    const ptc_table table = {NULL, json_object_get(document, "rows"), columns, PTC_LENGTH(columns),
                             sideways};
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream);
    CU_ASSERT_EQUAL(render(stream, &(ptc_view){document, &table, 1, 0}, NULL), PTC_OK);
    REQUIRE(fclose(stream) == 0);
    if (strcmp(text, expected) != 0) {
        fputs(text, stderr);
        CU_FAIL("not the expected text");
    }
    free(text);
    json_decref(document);
}

static const char two_rows[] = "{\"run\": 7, \"notes\": [\"A note.\"], \"rows\": ["
                               "{\"name\": \"\u00b5\\n\", \"time\": {\"us\": 1234.5678}},"
                               "{\"name\": \"longer\", \"time\": {\"us\": 0.001}, \"run\": null}]}";

static void tables_align_and_drop_empty_columns(void) {
    expect(ptc_render_table, false, two_rows,
           "name       time\n"
           "\u00b5       1234.57\n"
           "longer    0.001\n"
           "\nA note.\n");
    expect(ptc_render_table, true, two_rows,
           "name       \u00b5   longer\n"
           "time  1234.57   0.001\n"
           "\nA note.\n");
}

static void csv_keeps_every_column_and_digit(void) {
    expect(ptc_render_csv, false, two_rows,
           "run,name,time_us,absent\n"
           "7,\"\u00b5\n\",1234.5678,\n"
           ",longer,0.001,\n");
}

static void csv_keeps_text_from_becoming_a_formula(void) {
    expect(ptc_render_csv, false,
           "{\"rows\": [{\"name\": \"=SUM(1,\\\"2\\\")\", \"run\": -1}, {\"name\": \" @x\"},"
           "{\"name\": \"-1+2\"}, {\"name\": [\"+a\", 1]}, {\"name\": \"a;=b\"}]}",
           "run,name,time_us,absent\n"
           "-1,\"'=SUM(1,\"\"2\"\")\",,\n"
           ",' @x,,\n"
           ",'-1+2,,\n"
           ",'+a 1,,\n"
           ",\"a;=b\",,\n");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(tables_align_and_drop_empty_columns),
                                      TEST_CASE(csv_keeps_every_column_and_digit),
                                      TEST_CASE(csv_keeps_text_from_becoming_a_formula)};
    return run_suite(argc, argv, cases, PTC_LENGTH(cases));
}
