/* The C library is loaded once for all ranks. `ptcube cc` has the linker send the program's calls
 * of these functions here, so that each rank has a state of its own. */
#include "simulation.h"
#include "wrap.h"

#include <getopt.h>
#include <stdbool.h>
#include <string.h>

/* The C++ library keeps one stack of caught exceptions for each thread, but a rank that calls MPI
 * in a handler lets the others run. The stack is the first member of the ABI's record. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the C++ library's */
void **__cxa_get_globals(void);
void *__cxa_begin_catch(void *exception);
void __cxa_end_catch(void);
void __cxa_rethrow(void);
/* NOLINTEND(bugprone-reserved-identifier) */
static void *caught;

static void restore_caught(void) {
    if (ptc_is_ranks_thread()) {
        *__cxa_get_globals() = caught;
    }
}

static void save_caught(void) {
    if (ptc_is_ranks_thread()) {
        caught = *__cxa_get_globals();
    }
}

WRAP(void *, __cxa_begin_catch, (void *exception)) {
    restore_caught();
    void *object = __cxa_begin_catch(exception);
    save_caught();
    return object;
}

WRAP(void, __cxa_end_catch, (void)) {
    restore_caught();
    __cxa_end_catch();
    save_caught();
}

WRAP(void, __cxa_rethrow, (void)) {
    restore_caught();
    __cxa_rethrow();
}

WRAP(char *, strtok, (char *text, const char *separators)) {
    static char *rest;
    return strtok_r(text, separators, &rest);
}

/* A program may read these after other ranks have run, so it has its own. */
PTC_API int ptc_own_optind __asm__("__wrap_optind") = 1;
PTC_API char *ptc_own_optarg __asm__("__wrap_optarg");

/* An optind of 0 makes the C library forget the rank that parsed before this one. */
static void begin_parsing(void) {
    static bool begun;
    optind = begun || ptc_own_optind > 1 ? ptc_own_optind : 0;
    begun = true;
}

static int end_parsing(int result) {
    ptc_own_optind = optind;
    ptc_own_optarg = optarg;
    return result;
}

WRAP(int, getopt, (int argc, char *const *argv, const char *letters)) {
    begin_parsing();
    return end_parsing(getopt(argc, argv, letters));
}

WRAP(int, __posix_getopt, (int argc, char *const *argv, const char *letters)) {
    return ptc_wrapped_getopt(argc, argv, letters);
}

WRAP(int, getopt_long,
     (int argc, char *const *argv, const char *letters, const struct option *options, int *index)) {
    begin_parsing();
    return end_parsing(getopt_long(argc, argv, letters, options, index));
}

WRAP(int, getopt_long_only,
     (int argc, char *const *argv, const char *letters, const struct option *options, int *index)) {
    begin_parsing();
    return end_parsing(getopt_long_only(argc, argv, letters, options, index));
}
