#include "link_figures.h"

#include "failure.h"
#include "networks/grid.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char *const ptc_router_names[PTC_ROUTER_COUNT] = {"relay", "hardware"};

static const char *engine_only_option(const ptc_link_figures *figures, const ptc_network *machine) {
    return figures->router != PTC_ROUTER_RELAY ? "--router hardware"
           : (machine ? machine->routing : figures->routing) != PTC_ROUTING_EMBEDDING ? "--routing"
           : machine && machine->per_node > 1                                         ? "--per-node"
           : figures->injection_bytes_us > 0 ? "--injection"
           : figures->axis_count > 0         ? "--axis-bandwidth"
                                             : NULL;
}

ptc_status ptc_figures_check_without_engine(const ptc_link_figures *figures,
                                            const ptc_network *machine, ptc_error *error) {
    const char *option = engine_only_option(figures, machine);
    return option ? PTC_FAIL(error, PTC_ERR_INPUT,
                             "this run is timed on ptcube's own relays, which cannot follow %s, "
                             "whether it comes from an option, a preset or a saved embedding; use "
                             "--clock virtual, ptcube predict or ptcube cost",
                             option)
                  : PTC_OK;
}

static bool differ_by_axis(const ptc_link_figures *figures, const ptc_network *network) {
    return figures->axis_count > 0 && ptc_network_has_axes(network) &&
           ptc_axis_count(network) == figures->axis_count;
}

ptc_status ptc_figures_check_for(const ptc_link_figures *figures, ptc_network *machine,
                                 ptc_error *error) {
    if (figures->given & PTC_GIVEN_PACKET && figures->router != PTC_ROUTER_HARDWARE) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "--packet is for hardware routers; add --router hardware");
    }
    if (figures->given & PTC_GIVEN_AXES && figures->given & PTC_GIVEN_BANDWIDTH) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "--axis-bandwidth takes the place of --bandwidth; give one");
    }
    if (figures->given & PTC_GIVEN_AXES && !differ_by_axis(figures, machine)) {
        return PTC_FAIL(error, PTC_ERR_INPUT,
                        "--axis-bandwidth gives %d rates, but the machine %s has %d axes; it needs "
                        "a mesh, a torus or a cube, and one rate for each axis",
                        figures->axis_count, machine->spec,
                        ptc_network_has_axes(machine) ? ptc_axis_count(machine) : 0);
    }
    if (figures->axis_count > 0 && !differ_by_axis(figures, machine)) {
        char *note = NULL;
        if (asprintf(&note,
                     "%s%sThe preset's rates by axis do not apply to %s, which does not have %d "
                     "axes: all its links have the greatest.",
                     machine->note ? machine->note : "", machine->note ? " " : "", machine->spec,
                     figures->axis_count) < 0) {
            return PTC_FAIL_MEMORY(error);
        }
        free(machine->note);
        machine->note = note;
    }
    return PTC_OK;
}

double ptc_link_bytes_us(const ptc_link_figures *figures, const ptc_network *network,
                         ptc_link link) {
    return figures->bandwidth_bytes_us *
           (differ_by_axis(figures, network)
                ? figures->axis_share[ptc_grid_link_axis(network, link)]
                : 1);
}

double ptc_cut_through_us(const ptc_link_figures *figures, int32_t hops, int32_t load,
                          int64_t bytes) {
    const double wire_bytes =
        (double)(bytes + ptc_packet_count(figures, bytes) * figures->header_bytes);
    const double injecting_us =
        figures->injection_bytes_us > 0 ? (double)bytes / figures->injection_bytes_us : 0;
    return figures->overhead_us + hops * figures->latency_us +
           fmax(load * wire_bytes / figures->bandwidth_bytes_us, injecting_us);
}
