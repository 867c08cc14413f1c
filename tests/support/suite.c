#include "suite.h"

#include <CUnit/Basic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_abandon(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: required: %s\n", file, line, condition);
    _Exit(EXIT_FAILURE);
}

static bool is_chosen(int argc, char **argv, const char *name) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], name) == 0) {
            return true;
        }
    }
    return argc == 1;
}

int run_cases(int argc, char **argv, const test_case *cases, size_t count, bool quiet) {
    setvbuf(stdout, NULL, _IONBF, 0);
    CU_initialize_registry();
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        if (is_chosen(argc, argv, cases[i].name)) {
            CU_add_test(suite, cases[i].name, cases[i].run);
        }
    }
    CU_basic_set_mode(quiet ? CU_BRM_SILENT : CU_BRM_VERBOSE);
    CU_basic_run_tests();
    bool passed = CU_get_number_of_failures() == 0 && CU_get_number_of_tests_run() > 0;
    int shown = 0;
    for (CU_pFailureRecord failure = CU_get_failure_list(); quiet && failure && shown < 5;
         failure = failure->pNext, shown++) {
        printf("%s:%u: %s\n", failure->strFileName, failure->uiLineNumber, failure->strCondition);
    }
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_suite(int argc, char **argv, const test_case *cases, size_t count) {
    return run_cases(argc, argv, cases, count, false);
}
