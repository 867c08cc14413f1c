#include "suite.h"
#include "values.h"

#include <math.h>
#include <string.h>

static void sizes_are_powers_of_1024(void) {
    static const struct {
        const char *text;
        int64_t bytes;
    } good[] = {{"0", 0},       {"8", 8},       {"010", 10},
                {"8B", 8},      {"64k", 65536}, {" 2 MiB ", 2 << 20},
                {"1.5K", 1536}, {"1kb", 1024},  {"5G", INT64_C(5) << 30}};
    for (size_t i = 0; i < PTC_LENGTH(good); i++) {
        int64_t bytes = -1;
        CU_ASSERT_EQUAL(ptc_parse_size(good[i].text, &bytes, NULL), PTC_OK);
        CU_ASSERT_EQUAL(bytes, good[i].bytes);
    }
    static const char *const bad[] = {"",    "-1", "K",     "1.5",          "0x10",
                                      "nan", "8X", "1e999", "99999999999G", "9007199254740993"};
    for (size_t i = 0; i < PTC_LENGTH(bad); i++) {
        int64_t bytes = 0;
        ptc_error error;
        REQUIRE(ptc_parse_size(bad[i], &bytes, &error) == PTC_ERR_INPUT);
        CU_ASSERT_PTR_NOT_NULL(strstr(error.message, bad[i]));
    }
}

static void ranges_double(void) {
    static const int64_t expected[] = {0, 1, 2, 4, 1024, 3, 6, 12};
    ptc_size_list sizes;
    REQUIRE(ptc_parse_size_list("0:4, 1K,4,3:23", &sizes, NULL) == PTC_OK);
    REQUIRE(sizes.count == PTC_LENGTH(expected));
    CU_ASSERT_EQUAL(memcmp(sizes.bytes, expected, sizeof expected), 0);
    static const char *const bad[] = {"", "8,", ",8", ":8", "8:", "16:8", "1:2:4", "8;16"};
    for (size_t i = 0; i < PTC_LENGTH(bad); i++) {
        CU_ASSERT_EQUAL(ptc_parse_size_list(bad[i], &sizes, NULL), PTC_ERR_INPUT);
    }
}

static void integers_stay_in_range(void) {
    int32_t value = 0;
    CU_ASSERT(ptc_parse_int32(" 010 ", 0, 10, &value, NULL) == PTC_OK && value == 10);
    static const char *const bad[] = {
        "", "11", "-1", "1.0", "3x", "4294967297", "99999999999999999999"};
    for (size_t i = 0; i < PTC_LENGTH(bad); i++) {
        CU_ASSERT_EQUAL(ptc_parse_int32(bad[i], 0, 10, &value, NULL), PTC_ERR_INPUT);
    }
}

static double duration_us(const char *text, double bare_unit_us) {
    double value = 0;
    return ptc_parse_duration(text, bare_unit_us, &value, NULL) == PTC_OK ? value : -1;
}

static double bandwidth(const char *text) {
    double value = 0;
    return ptc_parse_bandwidth(text, &value, NULL) == PTC_OK ? value : -1;
}

static void durations_and_bandwidths_have_units(void) {
    CU_ASSERT_DOUBLE_EQUAL(duration_us("500ns", 1), 0.5, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(duration_us("2 \u00b5s", 1e6), 2, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(duration_us("1.5MS", 1), 1500, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(duration_us("30", 1e6), 3e7, 1e-12);
    CU_ASSERT(duration_us("-1us", 1) < 0 && duration_us("inf", 1) < 0 && duration_us("1y", 1) < 0);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("10GB/s"), 10000, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("10 gb/s"), 10000, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("10GBps"), 10000, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("100Gb/s"), 12500, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("100Gbps"), 12500, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("100gbit/s"), 12500, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(bandwidth("1MiB/s"), 1.048576, 1e-9);
    CU_ASSERT(bandwidth("10") < 0 && bandwidth("0GB/s") < 0 && bandwidth("GB/s") < 0);
}

static void names_ignore_case_and_spaces(void) {
    static const struct {
        int other;
        const char *name;
    } table[] = {{0, "reduce"}, {0, "reduce-scatter"}, {0, "sort"}};
    size_t rows[PTC_LENGTH(table)];
    size_t count = 0;
    REQUIRE(ptc_parse_name_list(" SORT, Reduce_Scatter,sort", "operation", PTC_NAMES(table), rows,
                                &count, NULL) == PTC_OK);
    CU_ASSERT(count == 2 && rows[0] == 2 && rows[1] == 1);
    ptc_error error;
    REQUIRE(ptc_parse_name("red", "operation", PTC_NAMES(table), rows, &error) == PTC_ERR_INPUT);
    CU_ASSERT_STRING_EQUAL(error.message,
                           "unknown operation 'red'; choose reduce, reduce-scatter or sort");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(sizes_are_powers_of_1024), TEST_CASE(ranges_double),
                                      TEST_CASE(integers_stay_in_range),
                                      TEST_CASE(durations_and_bandwidths_have_units),
                                      TEST_CASE(names_ignore_case_and_spaces)};
    return run_suite(argc, argv, cases, PTC_LENGTH(cases));
}
