/* Refusing here spares the user a start of MPI, and the launcher's own report of the failure. */
#include "benchmark.h"

#include "failure.h"
#include "forwarder.h"
#include "hosts/host.h"
#include "launcher.h"
#include "messages.h"
#include "plan/keys_file.h"
#include "plan/plan.h"
#include "request/methods.h"
#include "simulator.h"

#include <stdlib.h>
#include <sys/stat.h>

static const char *const NAME = "ptcube bench";

typedef struct request {
    ptc_bench_options options;
    ptc_launcher launcher;
    const char *selector;
    bool preview;               /* see ptc_bench_preview */
    bool hides_crowd;           /* the nodes outnumber the cores, and fewer ranks will start */
    ptc_command_line arguments; /* for ptcube-bench */
} request;

static ptc_status parse(request *asked, int argc, char **argv, ptc_operands *operands,
                        ptc_error *error) {
    ptc_option_group groups[PTC_BENCH_OPTION_GROUPS + 3];
    ptc_forwarder forwarder;
    ptc_bench_options_begin(&asked->options, groups);
    ptc_forward_options(&forwarder, groups, PTC_BENCH_OPTION_GROUPS, &asked->arguments);
    groups[PTC_BENCH_OPTION_GROUPS] = ptc_simulate_option(&asked->options.simulate);
    groups[PTC_BENCH_OPTION_GROUPS + 1] = ptc_selector_option(&asked->selector);
    groups[PTC_BENCH_OPTION_GROUPS + 2] = ptc_launcher_options(&asked->launcher);
    const ptc_usage usage = ptc_bench_usage(NAME);
    return ptc_options_parse(&usage, groups, PTC_LENGTH(groups), argc, argv, operands, error);
}

static bool is_local(const request *asked) {
    return asked->options.simulate || ptc_launcher_is_local(&asked->launcher);
}

/* A pipe can be read only once, and that is left to rank 0. */
static ptc_status count_keys(const ptc_bench_options *options, int64_t *count, ptc_error *error) {
    struct stat file;
    if (!options->keys_path || (stat(options->keys_path, &file) == 0 && !S_ISREG(file.st_mode) &&
                                !S_ISDIR(file.st_mode))) {
        return PTC_OK;
    }
    ptc_key_list list;
    ptc_status status = ptc_keys_read(
        options->keys_path, ptc_bench_options_type(options, PTC_CONTENT_KEYS), &list, error);
    *count = list.count;
    free(list.keys);
    return status;
}

/* A saved embedding was checked as its networks were read. The default is `tuned` wherever `paper`
 * does not apply, so it can fail only where that does. */
static ptc_status check_embedding(const char *name, const ptc_network *machine,
                                  const ptc_network *guest, ptc_error *error) {
    const ptc_method *method = name ? ptc_method_find(name) : &ptc_tuned_method;
    return method ? ptc_method_applies(method, machine, guest, error) : PTC_OK;
}

/* On other hosts, rank 0 may have other files and more memory than this one. */
static ptc_status check_input(const request *asked, const ptc_network *guest, ptc_plan *plan,
                              ptc_error *error) {
    const ptc_bench_options *options = &asked->options;
    int64_t key_count = 0;
    if (is_local(asked)) {
        PTC_TRY(asked->preview ? PTC_OK : ptc_bench_options_check_files(options, error));
        PTC_TRY(count_keys(options, &key_count, error));
    }
    PTC_TRY(ptc_plan_create(options, guest, key_count, plan, error));
    return ptc_plan_check_memory(plan, guest, is_local(asked) ? 1 : 0, error);
}

static int count_ranks(const request *asked, const ptc_network *machine, const ptc_network *guest) {
    return (ptc_bench_needs_relays(&asked->options) ? machine : guest)->node_count;
}

static ptc_status check_start(const request *asked, const ptc_network *machine,
                              const ptc_network *guest, ptc_error *error) {
    if (asked->options.simulate) {
        return ptc_simulation_check(machine, &asked->launcher, asked->options.placement, error);
    }
    if (asked->selector) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "--mpi-selector is for SimGrid; add --simulate");
    }
    return ptc_launcher_check(&asked->launcher, count_ranks(asked, machine, guest), error);
}

static ptc_status simulate(const request *asked, const ptc_network *machine,
                           const ptc_network *guest, unsigned variants, ptc_error *error) {
    char module[PATH_MAX];
    PTC_TRY(ptc_simulation_file("ptcube-bench-simulated.so", module, error));
    const ptc_simulation simulation = {
        .platform = {.machine = machine,
                     .guest = variants & PTC_ONLY(PTC_VARIANT_DIRECT) ? guest : NULL,
                     .figures = asked->options.tuning.figures,
                     .routed_copy = variants & PTC_ONLY(PTC_VARIANT_MPI)},
        .module = module,
        .selector = asked->selector,
        .dry_run = asked->launcher.dry_run};
    return ptc_simulation_start(&simulation, &asked->arguments, error);
}

static ptc_status launch(const request *asked, int ranks, ptc_error *error) {
    char path[PATH_MAX];
    PTC_TRY(ptc_installed_file(PTC_BENCH_NAME, path, error));
    ptc_command_line program = {0};
    ptc_command_line_add(&program, "%s", path);
    if (asked->hides_crowd) {
        ptc_command_line_add(&program, "--clock=virtual");
        ptc_warn(NAME, PTC_DEFAULT_CLOCK_NOTE);
    }
    ptc_command_line_append(&program, &asked->arguments);
    ptc_status status = ptc_launcher_start(&asked->launcher, ranks, &program, error);
    ptc_command_line_release(&program);
    return status;
}

static ptc_status check_and_start(const request *asked, const ptc_network *machine,
                                  const ptc_network *guest, ptc_error *error) {
    PTC_TRY(check_embedding(asked->options.request.embedding, machine, guest, error));
    PTC_TRY(check_start(asked, machine, guest, error));
    ptc_plan plan = {0};
    ptc_status status = check_input(asked, guest, &plan, error);
    const unsigned variants = plan.variants;
    ptc_plan_release(&plan);
    if (status != PTC_OK || (asked->preview && !asked->launcher.dry_run)) {
        return status;
    }
    return asked->options.simulate ? simulate(asked, machine, guest, variants, error)
                                   : launch(asked, count_ranks(asked, machine, guest), error);
}

/* The ranks choose the clock, unless they are too few to see the need. */
static void choose_clock(request *asked) {
    ptc_bench_options *options = &asked->options;
    ptc_network *machine, *guest;
    if (!options->simulate && !options->runtime.clock_given && is_local(asked) &&
        ptc_embedding_networks(&options->request, &machine, &guest, NULL) == PTC_OK) {
        if (machine->node_count > ptc_host_allowed_cores()) {
            options->runtime.clock = PTC_CLOCK_VIRTUAL;
            asked->hides_crowd = guest->node_count < machine->node_count;
        }
        ptc_network_destroy(machine);
        ptc_network_destroy(guest);
    }
}

static ptc_status bench(request *asked, int argc, char **argv, ptc_error *error) {
    ptc_operands operands;
    PTC_TRY(parse(asked, argc, argv, &operands, error));
    if (operands.answered) {
        return PTC_OK;
    }
    choose_clock(asked);
    PTC_TRY(ptc_bench_options_end(&asked->options, &operands, error));
    if (asked->options.settings.clock != PTC_CLOCK_VIRTUAL) {
        PTC_TRY(ptc_figures_check_without_engine(&asked->options.tuning.figures, NULL, error));
    }
    if (asked->options.simulate) {
        PTC_TRY(ptc_simulation_check_spec(asked->options.request.machine, &asked->launcher, error));
    }
    asked->launcher.result_path = asked->options.output.path;
    for (int i = 0; i < operands.count; i++) {
        ptc_command_line_add(&asked->arguments, "%s", operands.values[i]);
    }
    ptc_network *machine, *guest;
    PTC_TRY(ptc_embedding_networks(&asked->options.request, &machine, &guest, error));
    ptc_status status = check_and_start(asked, machine, guest, error);
    ptc_network_destroy(machine);
    ptc_network_destroy(guest);
    return status;
}

static ptc_status serve(bool preview, int argc, char **argv, ptc_error *error) {
    request asked = {.preview = preview};
    ptc_status status = bench(&asked, argc, argv, error);
    ptc_launcher_release(&asked.launcher);
    ptc_command_line_release(&asked.arguments);
    return status;
}

ptc_status ptc_bench_preview(int argc, char **argv, ptc_error *error) {
    return serve(true, argc, argv, error);
}

int ptc_bench_main(int argc, char **argv) {
    ptc_error error;
    return ptc_conclude(NAME, serve(false, argc, argv, &error), &error);
}
