#include "options.h"

#include "failure.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

typedef struct parse parse;

typedef struct child_input {
    parse *whole;
    const ptc_option_group *group;
} child_input;

struct parse {
    const ptc_usage *usage;
    child_input children[PTC_MAX_OPTION_GROUPS];
    size_t group_count;
    ptc_operands *operands;
    int next_unread; /* in argv, after the last option that was taken */
    ptc_status status;
    ptc_error *error;
};

static const struct argp_option standard_options[] = {
    {"help", 'h', NULL, 0, "Show this help", -1},
    {"version", 'V', NULL, 0, "Show the version", -1},
    {0}};

static bool ends_table(const struct argp_option *option) {
    return !option->name && !option->key && !option->doc && !option->group;
}

static const struct argp_option *option_with_key(const ptc_option_group *group, int key) {
    for (const struct argp_option *option = group->options; !ends_table(option); option++) {
        if (key != 0 && option->key == key) {
            return option;
        }
    }
    return NULL;
}

static error_t parse_group_option(int key, char *value, struct argp_state *state) {
    const child_input *input = state->input;
    const struct argp_option *option = input ? option_with_key(input->group, key) : NULL;
    if (!option) {
        return ARGP_ERR_UNKNOWN;
    }
    parse *whole = input->whole;
    whole->next_unread = state->next;
    ptc_error cause = {""};
    whole->status = input->group->take(input->group->settings, key, value, &cause);
    if (whole->status == PTC_OK) {
        return 0;
    }
    if (option->name) {
        ptc_error_format(whole->error, "--%s: %s", option->name, cause.message);
    } else {
        ptc_error_format(whole->error, "-%c: %s", key, cause.message);
    }
    return EINVAL;
}

/* The option that a word such as "--mach=x" or "-m" names. Counts the options that it could be. */
static const struct argp_option *option_named(const parse *whole, const char *word, int *matches) {
    const struct argp_option *found = NULL;
    size_t length = strcspn(word + 2, "=");
    *matches = 0;
    for (size_t i = 0; i < whole->group_count; i++) {
        const struct argp_option *option = whole->children[i].group->options;
        for (; !ends_table(option); option++) {
            bool begins =
                word[1] == '-' && option->name && strncmp(option->name, word + 2, length) == 0;
            if ((begins && !option->name[length]) || (word[1] == option->key && !word[2])) {
                *matches = 1;
                return option;
            }
            if (begins) {
                found = option;
                ++*matches;
            }
        }
    }
    return found;
}

/* getopt says only that it failed, which it did at the first option that was not taken. */
static void explain_bad_option(parse *whole, const struct argp_state *state) {
    const char *word = "-?";
    for (int i = whole->next_unread; i < state->argc; i++) {
        if (state->argv[i][0] == '-' && state->argv[i][1]) {
            word = state->argv[i];
            break;
        }
    }
    int matches = 0;
    const struct argp_option *option = option_named(whole, word, &matches);
    const char *fault = "is unknown";
    if (matches > 1) {
        fault = "is ambiguous";
    } else if (option) {
        fault = option->arg ? "needs a value" : "takes no value";
    }
    whole->status = PTC_FAIL(whole->error, PTC_ERR_INPUT, "the option '%.80s' %s; see '%s --help'",
                             word, fault, whole->usage->name);
}

static error_t answer(parse *whole, int key, const struct argp_state *state) {
    whole->operands->answered = true;
    if (whole->usage->silent) {
        return ECANCELED;
    }
    if (key == 'V') {
        printf("ptcube %s\n", PTC_VERSION);
    } else {
        argp_help(state->root_argp, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_LONG | ARGP_HELP_DOC,
                  (char *)whole->usage->name);
    }
    return ECANCELED;
}

static error_t parse_root(int key, char *value, struct argp_state *state) {
    (void)value;
    parse *whole = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        for (size_t i = 0; i < whole->group_count; i++) {
            state->child_inputs[i] = &whole->children[i];
        }
        return 0;
    case 'h':
    case 'V':
        return answer(whole, key, state);
    case ARGP_KEY_ARGS:
        whole->operands->values = state->argv + state->next;
        whole->operands->count = state->argc - state->next;
        state->next = state->argc;
        return 0;
    case ARGP_KEY_ERROR:
        if (whole->status == PTC_OK && !whole->operands->answered) {
            explain_bad_option(whole, state);
        }
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static ptc_status check_operands(const ptc_usage *usage, const ptc_operands *operands,
                                 ptc_error *error) {
    if (operands->count < usage->min_operands) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "expected %s; see '%s --help'", usage->operands,
                        usage->name);
    }
    if (operands->count > usage->max_operands) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "unexpected argument '%.80s'; see '%s --help'",
                        operands->values[usage->max_operands], usage->name);
    }
    return PTC_OK;
}

ptc_status ptc_options_parse(const ptc_usage *usage, const ptc_option_group *groups,
                             size_t group_count, int argc, char **argv, ptc_operands *operands,
                             ptc_error *error) {
    assert(group_count <= PTC_MAX_OPTION_GROUPS);
    parse whole = {.usage = usage,
                   .group_count = group_count,
                   .operands = operands,
                   .next_unread = 1,
                   .error = error};
    struct argp parsers[PTC_MAX_OPTION_GROUPS];
    struct argp_child children[PTC_MAX_OPTION_GROUPS + 1] = {{0}};
    for (size_t i = 0; i < group_count; i++) {
        whole.children[i] = (child_input){&whole, &groups[i]};
        parsers[i] = (struct argp){.options = groups[i].options, .parser = parse_group_option};
        children[i] = (struct argp_child){&parsers[i], 0, groups[i].title, (int)i + 1};
    }
    const struct argp root = {
        standard_options, parse_root, usage->operands, usage->doc, children, NULL, NULL};
    unsigned flags = ARGP_SILENT | (usage->options_first ? ARGP_IN_ORDER : 0);
    *operands = (ptc_operands){.values = argv + argc};
    error_t failure = argp_parse(&root, argc, argv, flags, NULL, &whole);
    if (whole.status != PTC_OK || operands->answered) {
        return whole.status;
    }
    return failure ? PTC_FAIL_MEMORY(error) : check_operands(usage, operands, error);
}
