#include "request.h"

#include "digest.h"
#include "document.h"
#include "failure.h"
#include "hosts/host.h"
#include "launch/forwarder.h"
#include "launch/lists.h"
#include "launch/simulator.h"
#include "messages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_MACHINE = PTC_FIRST_LONG_KEY,
    KEY_EMBEDDING,
    KEY_FOLDER,
    KEY_SAMPLES,
    KEY_TRACE,
    KEY_SAME_GUEST,
    KEY_GUEST,
    KEY_FAIL,
    KEY_KEYS,
    KEY_NODE_BANDWIDTH
};

/* Leaves room for a result's name. */
enum { MAX_FOLDER_LENGTH = PATH_MAX - NAME_MAX - 16 };

static const struct argp_option campaign_options[] = {
    {"machine", KEY_MACHINE, "SPECS", 0,
     "The machines, with commas between; may be repeated (default: pt:2x2, or that of a saved "
     "embedding)",
     0},
    {"embedding", KEY_EMBEDDING, "LIST", 0,
     "paper, standard, xor, diagonal, tuned, best or saved files (default: paper where it applies, "
     "else "
     "tuned)",
     0},
    {"same-guest", KEY_SAME_GUEST, NULL, 0,
     "Give every machine the largest guest that fits them all, so that they do the same work", 0},
    {"folder", KEY_FOLDER, "FOLDER", 0, "Keeps the results; name it again to resume", 0},
    {"samples", KEY_SAMPLES, NULL, 0, "Keep every timed sample too, in FOLDER/samples", 0},
    {"trace", KEY_TRACE, NULL, 0, "Keep a trace of each run too, in FOLDER/traces", 0},
    {0}};

static const struct argp_option common_options[] = {
    {"guest", KEY_GUEST, "SPEC", 0, "The guest (default: the largest that fits each machine)", 0},
    {"fail", KEY_FAIL, "LIST", 0, "Dead nodes and links by index, as in 7,12-13", 0},
    {"keys", KEY_KEYS, "FILE", 0, "sort: the numbers to sort, one a line", 0},
    {"node-bandwidth", KEY_NODE_BANDWIDTH, "RATE", 0,
     "Of all the links of an average node together, in place of --bandwidth, to compare machines "
     "at equal cost",
     0},
    {0}};

static ptc_status take_campaign(void *settings, int key, const char *value, ptc_error *error) {
    ptc_sweep_request *request = settings;
    if (key == KEY_MACHINE || key == KEY_EMBEDDING) {
        return ptc_take_list(key == KEY_MACHINE ? &request->machines : &request->embeddings, value,
                             key == KEY_MACHINE, error);
    }
    if (key == KEY_SAME_GUEST) {
        request->same_guest = true;
        return PTC_OK;
    }
    if (key != KEY_FOLDER) {
        *(key == KEY_SAMPLES ? &request->folder.samples : &request->folder.traces) = true;
        return PTC_OK;
    }
    request->folder.path = value;
    return *value && strlen(value) <= MAX_FOLDER_LENGTH
               ? PTC_OK
               : PTC_FAIL(error, PTC_ERR_INPUT, "give a path of 1 to %d bytes", MAX_FOLDER_LENGTH);
}

static ptc_status take_common(void *settings, int key, const char *value, ptc_error *error) {
    ptc_sweep_request *request = settings;
    ptc_bench_options *bench = &request->bench;
    if (key == KEY_NODE_BANDWIDTH) {
        return ptc_parse_bandwidth(value, &request->node_bytes_us, error);
    }
    const char **texts[] = {&bench->request.guest, &bench->request.failures, &bench->keys_path};
    if (*texts[key - KEY_GUEST]) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "given twice; a sweep has one for all its runs");
    }
    *texts[key - KEY_GUEST] = value;
    return PTC_OK;
}

static const ptc_usage usage = {
    PTC_SWEEP_NAME, "OPERATION[,OPERATION...]",
    "Run ptcube bench for every machine, embedding and operation, and keep the results in a "
    "folder. The same command resumes after an interruption.\v"
    "Operations: those of ptcube bench, or all.\n\n"
    "Example:\n"
    "  ptcube sweep bcast,allreduce --machine pt:2x2,pt:4x4 \\\n"
    "      --embedding paper,tuned --simulate --folder results\n"
    "  ptcube report results/*.json --output report.html",
    .min_operands = 1, .max_operands = INT_MAX};

/* The benchmark's groups, with the sweep's own for those that name one machine or one file. */
static ptc_status parse(ptc_sweep_request *request, int argc, char **argv, ptc_operands *operands,
                        ptc_error *error) {
    enum {
        SIMULATION_GROUP = PTC_BENCH_OPTION_GROUPS,
        SELECTOR_GROUP,
        LAUNCHER_GROUP,
        GROUP_COUNT
    };
    ptc_option_group groups[GROUP_COUNT];
    ptc_forwarder forwarder;
    ptc_bench_options_begin(&request->bench, groups);
    groups[PTC_BENCH_FILE_GROUP] =
        (ptc_option_group){"For every run:", common_options, take_common, request};
    groups[SIMULATION_GROUP] = ptc_simulate_option(&request->bench.simulate);
    groups[SELECTOR_GROUP] = ptc_selector_option(&request->selector);
    groups[LAUNCHER_GROUP] = ptc_launcher_options(&request->launcher);
    ptc_forward_options(&forwarder, groups, GROUP_COUNT, &request->passed);
    groups[PTC_BENCH_NETWORK_GROUP] =
        (ptc_option_group){"The campaign:", campaign_options, take_campaign, request};
    groups[PTC_BENCH_OUTPUT_GROUP] = ptc_output_options(&request->summary);
    groups[PTC_BENCH_OUTPUT_GROUP].title = "The list of runs at the end:";
    return ptc_options_parse(&usage, groups, GROUP_COUNT, argc, argv, operands, error);
}

/* The smallest of the machines' default guests, unless they are of two kinds: a cube is the kind
 * that every embedding of every machine takes. */
static ptc_status choose_same_guest(const ptc_sweep_request *request, const char *failures,
                                    char *spec, ptc_error *error) {
    int32_t room = INT32_MAX;
    bool all_hp = true;
    for (size_t i = 0; i < request->machines.count; i++) {
        const ptc_embedding_request wanted = {.machine = request->machines.words[i],
                                              .failures = failures};
        ptc_network *machine, *guest;
        PTC_TRY(ptc_embedding_networks(&wanted, &machine, &guest, error));
        all_hp &= guest->kind == PTC_NETWORK_HP;
        if (ptc_network_live_elements(machine) < room) {
            room = ptc_network_live_elements(machine);
            snprintf(spec, PTC_SWEEP_GUEST_CAPACITY, "%s", guest->spec);
        }
        ptc_network_destroy(machine);
        ptc_network_destroy(guest);
    }
    if (!all_hp) {
        snprintf(spec, PTC_SWEEP_GUEST_CAPACITY, "cube:%d", ilogb(room));
    }
    return PTC_OK;
}

static bool outnumbers_cores(const char *machine_spec, const char *embedding) {
    const ptc_embedding_request wanted = {.machine = machine_spec, .embedding = embedding};
    ptc_network *machine, *guest;
    int32_t nodes = ptc_spec_node_count(machine_spec);
    if (nodes == 0 && ptc_embedding_networks(&wanted, &machine, &guest, NULL) == PTC_OK) {
        nodes = machine->node_count;
        ptc_network_destroy(machine);
        ptc_network_destroy(guest);
    }
    return nodes > ptc_host_allowed_cores();
}

/* Runs that are to be compared need one clock, so the largest machine decides for all. */
static void choose_clock(ptc_sweep_request *request) {
    ptc_runtime_choices *runtime = &request->bench.runtime;
    if (runtime->clock_given || request->bench.simulate ||
        !ptc_launcher_is_local(&request->launcher)) {
        return;
    }
    const ptc_command_line *machines = &request->machines, *embeddings = &request->embeddings;
    bool is_crowded = machines->count + embeddings->count == 0 && outnumbers_cores(NULL, NULL);
    for (size_t i = 0; i < (machines->count ? machines : embeddings)->count; i++) {
        is_crowded |= machines->count ? outnumbers_cores(machines->words[i], NULL)
                                      : outnumbers_cores(NULL, embeddings->words[i]);
    }
    if (is_crowded) {
        runtime->clock = PTC_CLOCK_VIRTUAL;
        runtime->clock_given = true;
        ptc_command_line_add(&request->passed, "--clock=virtual");
        ptc_warn(PTC_SWEEP_NAME, PTC_DEFAULT_CLOCK_NOTE);
    }
}

ptc_status ptc_sweep_request_parse(ptc_sweep_request *request, int argc, char **argv,
                                   bool *answered, ptc_error *error) {
    ptc_operands operands;
    PTC_TRY(parse(request, argc, argv, &operands, error));
    *answered = operands.answered;
    if (operands.answered) {
        return PTC_OK;
    }
    choose_clock(request);
    PTC_TRY(ptc_bench_options_end(&request->bench, &operands, error));
    if (!request->folder.path) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "the results need a place; add --folder FOLDER");
    }
    for (size_t i = 0; request->node_bytes_us > 0 && i < request->passed.count; i++) {
        if (ptc_word_is_option(request->passed.words[i], "bandwidth")) {
            return PTC_FAIL(error, PTC_ERR_INPUT, "give --bandwidth or --node-bandwidth, not both");
        }
    }
    if (request->same_guest && !request->bench.request.guest && request->machines.count > 0) {
        PTC_TRY(choose_same_guest(request, request->bench.request.failures, request->guest, error));
        PTC_TRY(choose_same_guest(request, NULL, request->healthy_guest, error));
        request->bench.request.guest = request->guest; /* as if --guest had named it */
        ptc_command_line_add(&request->passed, "--guest=%s", request->guest);
    }
    return request->passed.incomplete ? PTC_FAIL_MEMORY(error) : PTC_OK;
}

void ptc_sweep_request_release(ptc_sweep_request *request) {
    ptc_command_line_release(&request->machines);
    ptc_command_line_release(&request->embeddings);
    ptc_command_line_release(&request->passed);
    ptc_launcher_release(&request->launcher);
}

bool ptc_word_is_option(const char *word, const char *name) {
    word += strlen("--");
    return strcspn(word, "=") == strlen(name) && strncmp(word, name, strlen(name)) == 0;
}

const char *ptc_network_path(const ptc_network *network) {
    return network->kind == PTC_NETWORK_FILE ? ptc_spec_path(network->spec) : NULL;
}

static ptc_status set_text(json_t *options, const char *name, const char *text, ptc_error *error) {
    return ptc_document_add(options, error, "{s:o}", name, ptc_json_text(text));
}

static ptc_status set_file(json_t *options, const char *name, const char *path, ptc_error *error) {
    ptc_digest digest;
    PTC_TRY(ptc_digest_file(path, &digest, error));
    return ptc_document_add(options, error, "{s:s+}", name, "of checksum ", digest.text);
}

static ptc_status set_guest(json_t *options, const char *spec, ptc_error *error) {
    ptc_network *guest;
    PTC_TRY(ptc_guest_create(spec, &guest, error));
    const char *path = ptc_network_path(guest);
    ptc_status status = path ? set_file(options, "guest", path, error)
                             : set_text(options, "guest", guest->spec, error);
    ptc_network_destroy(guest);
    return status;
}

/* For the options that add up when they are repeated. */
static ptc_status extend_text(json_t *options, const char *name, const char *text,
                              ptc_error *error) {
    const char *earlier = ptc_json_string_at(options, name);
    char *both = NULL;
    if (asprintf(&both, "%s%s%s", earlier, *earlier ? " " : "", text) < 0) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_status status = set_text(options, name, both, error);
    free(both);
    return status;
}

static ptc_status add_option(json_t *options, const char *word, ptc_error *error) {
    char name[32];
    const size_t length = strcspn(word, "=");
    snprintf(name, sizeof name, "%.*s", (int)(length - strlen("--")), word + strlen("--"));
    const char *value = word + length + (word[length] == '=');
    if (ptc_word_is_option(word, "dry-run") || ptc_word_is_option(word, "force")) {
        return PTC_OK;
    }
    if (ptc_word_is_option(word,
                           "timeout")) { /* any timeout makes ranks poll; its length is free */
        return set_text(options, name, "", error);
    }
    if (ptc_word_is_option(word, "keys") || ptc_word_is_option(word, "hostfile")) {
        return set_file(options, name, value, error);
    }
    if (ptc_word_is_option(word, "guest")) {
        return set_guest(options, value, error);
    }
    const bool adds_up =
        ptc_word_is_option(word, "mca") || ptc_word_is_option(word, "launcher-args");
    return (adds_up ? extend_text : set_text)(options, name, value, error);
}

ptc_status ptc_sweep_request_options(const ptc_sweep_request *request, json_t *options,
                                     ptc_error *error) {
    for (size_t i = 0; i < request->passed.count; i++) {
        PTC_TRY(add_option(options, request->passed.words[i], error));
    }
    PTC_TRY(request->folder.samples ? set_text(options, "samples", "", error) : PTC_OK);
    return request->folder.traces ? set_text(options, "trace", "", error) : PTC_OK;
}
