/* Parsing a command line with argp, which here neither exits nor complains: a refusal comes back as
 * a status and one message, so that under MPI one rank can speak for all. */
#ifndef PTC_OPTIONS_H
#define PTC_OPTIONS_H

#include <argp.h>
#include <ptcube/base.h>
#include <stdbool.h>

/* Keys from here up have no short form. Groups may reuse each other's. */
enum { PTC_FIRST_LONG_KEY = 256, PTC_MAX_OPTION_GROUPS = 16 };

/* Related options and where they go. Each group becomes one argp child. `take` sees only the keys
 * of `options`, and its message is prefixed with the option's name. */
typedef struct ptc_option_group {
    const char *title; /* in --help, such as "Output:"; or NULL */
    const struct argp_option *options;
    ptc_status (*take)(void *settings, int key, const char *value, ptc_error *error);
    void *settings;
} ptc_option_group;

typedef struct ptc_usage {
    const char *name;     /* "ptcube route" */
    const char *operands; /* "FROM TO", or NULL */
    const char *doc;      /* argp's: the text before the options, '\v', the text after */
    int min_operands;
    int max_operands;
    bool options_first; /* the first operand ends the options: it is another program's name */
    bool silent;        /* --help and --version print nothing: for all ranks but one */
} ptc_usage;

typedef struct ptc_operands {
    char **values; /* within argv, so NULL follows the last */
    int count;
    bool answered; /* --help or --version was given: exit with success */
} ptc_operands;

/* Moves the operands to the end of argv. argv[0] is skipped. */
ptc_status ptc_options_parse(const ptc_usage *usage, const ptc_option_group *groups,
                             size_t group_count, int argc, char **argv, ptc_operands *operands,
                             ptc_error *error);

#endif
