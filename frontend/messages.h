/* What a program says on standard error, and how it ends. Under MPI, one rank calls these. */
#ifndef PTC_MESSAGES_H
#define PTC_MESSAGES_H

#include <ptcube/base.h>
#include <stdio.h>

enum { PTC_EXIT_DONE = 0, PTC_EXIT_FAILED = 1, PTC_EXIT_USAGE = 2 };

/* Bad input is PTC_EXIT_USAGE and any other failure PTC_EXIT_FAILED. */
int ptc_exit_status(ptc_status status);

/* The end of main: flushes standard output, prints "PROGRAM: message" after a failure, and returns
 * the exit status. */
int ptc_conclude(const char *program, ptc_status status, const ptc_error *error);

/* One line, "PROGRAM: message". */
void ptc_warn(const char *program, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes control characters as spaces, so that quoted text cannot break a line or steer a
 * terminal. */
void ptc_print_plain(FILE *stream, const char *text);

#endif
