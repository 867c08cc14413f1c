/* Runs a table of CUnit cases. Arguments, if any, name the cases to run. */
#ifndef PTC_TEST_SUITE_H
#define PTC_TEST_SUITE_H

#include "failure.h"

#include <CUnit/CUnit.h>
#include <stdbool.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST_CASE(function)                                                                        \
    { #function, function }

/* Ends the program, and under MPI the job: other ranks would wait for this one for ever. */
_Noreturn void test_abandon(const char *file, int line, const char *condition);
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)CU_assertImplementation(CU_TRUE, __LINE__, "", __FILE__, "", CU_FALSE)    \
                 : test_abandon(__FILE__, __LINE__, #condition))

/* Both return the exit status. The second also starts and ends MPI. */
int run_suite(int argc, char **argv, const test_case *cases, size_t count);
int run_mpi_suite(int argc, char **argv, const test_case *cases, size_t count);

/* For run_mpi_suite: all ranks but one keep quiet unless they fail. */
int run_cases(int argc, char **argv, const test_case *cases, size_t count, bool quiet);

#endif
