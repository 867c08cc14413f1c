#include "network_builder.h"

#include "allocate.h"
#include "failure.h"
#include "network_types.h"
#include "routing.h"

#include <string.h>

static ptc_status copy_links(ptc_link_list *list, ptc_network *network, ptc_error *error) {
    network->node_count = network->element_count = list->node_count;
    PTC_TRY(ptc_link_list_copy_names(list, network, error));
    network->link_ends = ptc_allocate(list->count, sizeof *network->link_ends);
    network->link_weight = list->weighted ? ptc_allocate(list->count, sizeof(double)) : NULL;
    if (!network->link_ends || (list->weighted && !network->link_weight)) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_link_list_sort(list);
    for (int64_t i = 0; i < list->count; i++) {
        const ptc_listed_link *link = &list->links[i];
        if (i == 0 || memcmp(link[-1].ends, link->ends, sizeof link->ends) != 0) {
            memcpy(network->link_ends[network->link_count++], link->ends, sizeof link->ends);
        }
        if (network->link_weight) {
            network->link_weight[network->link_count - 1] += link->weight;
        }
    }
    return PTC_OK;
}

static ptc_status read_links(const ptc_network_recipe *recipe, ptc_network *network,
                             ptc_error *error) {
    if (recipe->links) {
        return copy_links(recipe->links, network, error);
    }
    ptc_link_list list = {0};
    ptc_status status =
        ptc_network_read_file(network->spec + strlen("file:"), recipe->is_guest, &list, error);
    if (status == PTC_OK) {
        status = copy_links(&list, network, error);
    }
    ptc_link_list_release(&list);
    return status;
}

static int compare_nodes(const void *left, const void *right) {
    return *(const ptc_node *)left - *(const ptc_node *)right;
}

static ptc_status generate_links(ptc_network *network, ptc_error *error) {
    network->link_ends = ptc_allocate(network->link_count, sizeof *network->link_ends);
    if (!network->link_ends) {
        return PTC_FAIL_MEMORY(error);
    }
    ptc_link link = 0;
    for (ptc_node node = 0; node < network->node_count; node++) {
        ptc_node neighbours[PTC_MAX_UPWARD_NEIGHBOURS];
        int32_t count = ptc_network_type_of(network)->neighbours(network, node, neighbours);
        qsort(neighbours, (size_t)count, sizeof *neighbours, compare_nodes);
        for (int32_t i = 0; i < count; i++) {
            if (neighbours[i] > node) {
                network->link_ends[link][0] = node;
                network->link_ends[link++][1] = neighbours[i];
            }
        }
    }
    return PTC_OK;
}

/* The links are sorted, so each node's arcs come out ascending. */
static void index_arcs(ptc_network *network) {
    ptc_arc *first = network->first_arc;
    memset(first, 0, ((size_t)network->node_count + 1) * sizeof *first);
    for (ptc_link link = 0; link < network->link_count; link++) {
        first[network->link_ends[link][0]]++;
        first[network->link_ends[link][1]]++;
    }
    for (ptc_node node = 0; node < network->node_count; node++) {
        first[node + 1] += first[node];
    }
    for (ptc_link link = network->link_count - 1; link >= 0; link--) {
        for (int end = 0; end < 2; end++) {
            ptc_arc arc = --first[network->link_ends[link][end]];
            network->arc_head[arc] = network->link_ends[link][1 - end];
            network->arc_link[arc] = link;
        }
    }
}

static ptc_status assign_rounds(ptc_network *guest, ptc_error *error) {
    const ptc_network_type *type = ptc_network_type_of(guest);
    guest->link_round = ptc_allocate(guest->link_count, sizeof *guest->link_round);
    if (!guest->link_round) {
        return PTC_FAIL_MEMORY(error);
    }
    if (!type->round) {
        PTC_TRY(ptc_network_colour_edges(guest, error));
    }
    for (ptc_link edge = 0; edge < guest->link_count; edge++) {
        if (type->round) {
            guest->link_round[edge] =
                type->round(guest, guest->link_ends[edge][0], guest->link_ends[edge][1]);
        }
        if (guest->link_round[edge] >= guest->round_count) {
            guest->round_count = guest->link_round[edge] + 1;
        }
    }
    return PTC_OK;
}

/* Makes the arcs of all the links, and then takes out those that `failures` names. */
static ptc_status join_nodes(ptc_network *network, const char *failures, ptc_error *error) {
    network->dead = ptc_allocate(network->node_count, sizeof *network->dead);
    network->first_arc = ptc_allocate(network->node_count + 1, sizeof *network->first_arc);
    network->arc_head = ptc_allocate(network->link_count, 2 * sizeof *network->arc_head);
    network->arc_link = ptc_allocate(network->link_count, 2 * sizeof *network->arc_link);
    if (!network->dead || !network->first_arc || !network->arc_head || !network->arc_link) {
        return PTC_FAIL_MEMORY(error);
    }
    index_arcs(network);
    PTC_TRY(ptc_network_apply_failures(network, failures, error));
    if (network->dead_link_count > 0) {
        index_arcs(network);
    }
    return PTC_OK;
}

static int compare_ends(const void *left, const void *right) {
    const int lower = compare_nodes(left, right);
    return lower ? lower : compare_nodes((const ptc_node *)left + 1, (const ptc_node *)right + 1);
}

ptc_status ptc_machine_add_failures(ptc_network *machine, const char *failures, ptc_error *error) {
    char *all = NULL;
    if (asprintf(&all, "%s%s%s", machine->failures, machine->failures[0] ? "," : "", failures) <
        0) {
        return PTC_FAIL_MEMORY(error);
    }
    if (machine->dead_link_count > 0) {
        machine->link_count += machine->dead_link_count;
        qsort(machine->link_ends, (size_t)machine->link_count, sizeof *machine->link_ends,
              compare_ends);
    }
    free(machine->failures);
    machine->failures = NULL;
    free(machine->dead);
    free(machine->first_arc);
    free(machine->arc_head);
    free(machine->arc_link);
    const ptc_status status = join_nodes(machine, all, error);
    free(all);
    return status == PTC_OK ? ptc_network_set_routing(machine, machine->routing, error) : status;
}

static ptc_status build(const ptc_network_recipe *recipe, ptc_network *network, ptc_error *error) {
    network->per_node = 1;
    PTC_TRY(ptc_network_parse_spec(recipe->spec, network, error));
    PTC_TRY(network->kind == PTC_NETWORK_FILE ? read_links(recipe, network, error)
                                              : generate_links(network, error));
    PTC_TRY(join_nodes(network, recipe->failures ? recipe->failures : "", error));
    return recipe->is_guest ? assign_rounds(network, error) : PTC_OK;
}

ptc_status ptc_network_create(const ptc_network_recipe *recipe, ptc_network **network,
                              ptc_error *error) {
    ptc_network *made = calloc(1, sizeof *made);
    ptc_status status = made ? build(recipe, made, error) : PTC_FAIL_MEMORY(error);
    if (status != PTC_OK) {
        ptc_network_destroy(made);
        made = NULL;
    }
    *network = made;
    return status;
}

ptc_status ptc_machine_create(const char *spec, const char *failures, ptc_network **machine,
                              ptc_error *error) {
    return ptc_network_create(&(ptc_network_recipe){.spec = spec, .failures = failures}, machine,
                              error);
}

ptc_status ptc_guest_create(const char *spec, ptc_network **guest, ptc_error *error) {
    return ptc_network_create(&(ptc_network_recipe){.spec = spec, .is_guest = true}, guest, error);
}

int32_t ptc_spec_node_count(const char *spec) {
    ptc_network outline = {0};
    const bool is_known = spec && ptc_network_parse_spec(spec, &outline, NULL) == PTC_OK;
    free(outline.spec);
    return is_known ? outline.node_count : 0;
}

void ptc_network_destroy(ptc_network *network) {
    if (network) {
        free(network->spec);
        free(network->numbers);
        free(network->labels);
        free(network->label_start);
        free(network->note);
        free(network->balanced_ports);
        free(network->dead);
        free(network->failures);
        free(network->first_arc);
        free(network->arc_head);
        free(network->arc_link);
        free(network->link_ends);
        free(network->link_weight);
        free(network->link_round);
        free(network);
    }
}
