/* Gui and Liang, "A New Interconnection Network: Extended Exchanged Hypercube". Several of its
 * formulas describe the extended hypercube, so each is tried on both eeh and xcube. */
#include "claims.h"

#include "failure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A network with the paper's names for its sizes. */
typedef struct hierarchy {
    const ptc_network *network;
    ptc_properties is;
    int k, l;
    double children; /* 2^k */
    double pes;      /* the paper's N */
    double ncs;      /* the paper's M */
} hierarchy;

typedef void hierarchy_claims(ptc_claims *claims, const hierarchy *tree);

static double stated_links(const hierarchy *tree) {
    return tree->children * (tree->k / 2.0 + 1) * ldexp(1, tree->k * (tree->l - 1)) *
           (1 - 1 / tree->pes) / (1 - 1 / tree->children);
}

static int32_t greatest_degree(const ptc_network *network, ptc_node first, ptc_node end) {
    int32_t greatest = 0;
    for (ptc_node node = first; node < end; node++) {
        int32_t degree = ptc_network_degree(network, node);
        greatest = degree > greatest ? degree : greatest;
    }
    return greatest;
}

static void sizes(ptc_claims *claims, const hierarchy *tree) {
    const ptc_network *network = tree->network;
    ptc_node root = network->node_count - 1;
    double nc_degree = tree->children + tree->k + 1;
    ptc_claim_equal(claims, "Section 3.1: a PE has degree k+1", tree->k + 1,
                    greatest_degree(network, 0, network->element_count));
    if (tree->l > 1) {
        ptc_claim_equal(claims, "Section 3.1: an inner controller has degree 2^k+k+1", nc_degree,
                        greatest_degree(network, network->element_count, root));
    }
    ptc_claim_equal(claims, "Section 3.1: the top controller has degree 2^k", tree->children,
                    ptc_network_degree(network, root));
    int diameter = tree->k + 2 * tree->l - 1;
    ptc_claim_equal(claims, "Theorem 3.1: diameter k+2l-1", diameter, tree->is.diameter);
    ptc_claim_at_most(claims, "Theorem 3.1: k+2l-1, read as an upper bound", diameter,
                      tree->is.diameter);
    ptc_claim_equal(claims, "Theorem 3.2: 2^(kl) + (2^(kl)-1)/(2^k-1) nodes", tree->pes + tree->ncs,
                    tree->is.nodes);
    ptc_claim_equal(claims, "Theorem 3.3: cost",
                    diameter * ((tree->k + 1) * tree->pes + nc_degree * tree->ncs) /
                        (tree->pes + nc_degree * (tree->pes - 1)),
                    tree->is.cost);
    ptc_claim_equal(claims, "Section 3.6: number of links", stated_links(tree), tree->is.links);
}

typedef struct survey {
    double first_pe_distances; /* their sum, to every node */
    int32_t most_extra_hops;   /* of a route over the shortest path */
    int32_t longest_local;
    int32_t most_controllers;
} survey;

static void keep_greater(int32_t *greatest, int32_t value) {
    *greatest = value > *greatest ? value : *greatest;
}

static ptc_status survey_source(const ptc_network *network, ptc_node from, const int32_t *distance,
                                survey *found, ptc_error *error) {
    for (ptc_node to = 0; to < network->element_count; to++) {
        ptc_route route;
        PTC_TRY(ptc_network_own_route(network, from, to, &route, error));
        int32_t controllers = 0;
        for (int32_t i = 0; i <= route.hops; i++) {
            controllers += route.nodes[i] >= network->element_count;
        }
        keep_greater(&found->most_extra_hops, route.hops - distance[to]);
        keep_greater(&found->most_controllers, controllers);
        keep_greater(&found->longest_local, controllers ? 0 : route.hops);
        ptc_route_release(&route);
    }
    for (ptc_node to = 0; from == 0 && to < network->node_count; to++) {
        found->first_pe_distances += distance[to];
    }
    return PTC_OK;
}

/* Walks the paper's route between every two PEs. */
static ptc_status survey_routes(const ptc_network *network, survey *found, ptc_error *error) {
    int32_t *distance = calloc(2 * (size_t)network->node_count, sizeof *distance);
    ptc_status status = distance ? PTC_OK : PTC_FAIL_MEMORY(error);
    for (ptc_node from = 0; status == PTC_OK && from < network->element_count; from++) {
        ptc_network_distances(network, from, distance, distance + network->node_count);
        status = survey_source(network, from, distance, found, error);
    }
    free(distance);
    return status;
}

static void distances(ptc_claims *claims, const hierarchy *tree) {
    survey found = {0};
    ptc_claims_go_on(claims, survey_routes(tree->network, &found, claims->error));
    double nodes = tree->pes + tree->ncs;
    double mean = found.first_pe_distances / nodes;
    ptc_claim_equal(claims, "Theorem 3.4: mean distance", mean, tree->is.mean_distance);
    ptc_claim_equal(claims, "Section 3.6: traffic density", mean * nodes / stated_links(tree),
                    tree->is.traffic_density);
    ptc_claim_at_most(claims, "Theorem 3.1, proof: at most k+1 hops within a module", tree->k + 1,
                      found.longest_local);
    ptc_claim_equal(claims, "Section 4: routing is optimal (most extra hops)", 0,
                    found.most_extra_hops);
    ptc_claim_at_most(claims, "Section 4: a route passes up to 2(l-1) controllers",
                      2 * (tree->l - 1), found.most_controllers);
}

static void faults(ptc_claims *claims, const hierarchy *tree) {
    ptc_claim_equal(claims, "Section 3.7: tolerates k link faults", tree->k,
                    tree->is.edge_connectivity - 1);
    ptc_claim_equal(claims, "Section 3.7: tolerates k node faults", tree->k,
                    tree->is.node_connectivity - 1);
    ptc_claim_equal(claims, "Section 2: k+1 parallel paths between any two nodes", tree->k + 1,
                    tree->is.node_connectivity);
    int32_t paths = 0;
    ptc_claims_go_on(claims, ptc_network_disjoint_paths(tree->network, 0, (1 << tree->k) - 1,
                                                        &paths, claims->error));
    ptc_claim_equal(claims, "Section 2: k+1 parallel paths across a module", tree->k + 1, paths);
}

static void sections_2_to_4(ptc_claims *claims, const hierarchy *tree) {
    sizes(claims, tree);
    distances(claims, tree);
    faults(claims, tree);
}

static void table_1_extended(ptc_claims *claims, const hierarchy *tree) {
    int k = tree->k;
    int n = k * tree->l;
    if (tree->network->kind == PTC_NETWORK_EEH) {
        ptc_claim_about(claims, "Table 1: EEH links tend to (k/2+1)*2^(kl)",
                        (k / 2.0 + 1) * tree->pes, tree->is.links);
        ptc_claim_equal(claims, "Table 1: EEH degree 2^k+k+1", tree->children + k + 1,
                        tree->is.degree_max);
        ptc_claim_about(claims, "Table 1: EEH cost tends to k^2+2l", k * k + 2 * tree->l,
                        tree->is.cost);
        return;
    }
    ptc_claim_about(claims, "Table 1: EH(k,l) links tend to (k+2)*2^(n-1)", ldexp(k + 2, n - 1),
                    tree->is.links);
    ptc_claim_equal(claims, "Table 1: EH(k,l) diameter k+2(l-1)", k + 2 * (tree->l - 1),
                    tree->is.diameter);
    ptc_claim_about(claims, "Table 1: EH(k,l) degree tends to k+2", k + 2, tree->is.degree_mean);
    ptc_claim_about(claims, "Table 1: EH(k,l) cost tends to k^2+2n", k * k + 2 * n, tree->is.cost);
}

static void table_2(ptc_claims *claims, const hierarchy *tree) {
    static const struct {
        const char *route_claim, *length_claim, *route;
        int distance;
    } rows[] = {
        {"Table 2: the route from 043 to 041", "Table 2: hops from 043 to 041", "043-041", 1},
        {"Table 2: the route from 043 to 040", "Table 2: hops from 043 to 040", "043-041-040", 2},
        {"Table 2: the route from 043 to 060", "Table 2: hops from 043 to 060", "043-04-06-060", 3},
        {"Table 2: the route from 043 to 021", "Table 2: hops from 043 to 021", "043-04-0-02-021",
         4}};
    const ptc_network *network = tree->network;
    for (size_t i = 0; i < PTC_LENGTH(rows); i++) {
        ptc_node from = ptc_claims_node(claims, network, "043");
        ptc_node to = ptc_claims_node(claims, network, strrchr(rows[i].route, '-') + 1);
        ptc_route route = {0};
        ptc_claims_go_on(claims, ptc_network_own_route(network, from, to, &route, claims->error));
        ptc_claim_route(claims, rows[i].route_claim, rows[i].route, network, &route);
        ptc_claim_equal(claims, rows[i].length_claim, rows[i].distance, route.hops);
        ptc_route_release(&route);
    }
}

static void check_hierarchy(ptc_claims *claims, const char *spec, int wanted,
                            hierarchy_claims *check) {
    hierarchy tree;
    ptc_network *network = ptc_claims_open(claims, wanted, &tree.is, "%s", spec);
    if (!network) {
        return;
    }
    const int32_t *numbers = network->parameters;
    tree.network = network;
    tree.k = network->kind == PTC_NETWORK_EEH ? numbers[0] + numbers[1] + 1 : numbers[0];
    tree.l = numbers[network->parameter_count - 1];
    tree.children = ldexp(1, tree.k);
    tree.pes = ldexp(1, tree.k * tree.l);
    tree.ncs = (tree.pes - 1) / (tree.children - 1);
    check(claims, &tree);
    ptc_network_destroy(network);
}

static void table_1_hypercube(ptc_claims *claims, int n) {
    ptc_properties cube;
    ptc_network *network = ptc_claims_open(claims, PTC_WANT_DISTANCES, &cube, "cube:%d", n);
    if (!network) {
        return;
    }
    ptc_claim_equal(claims, "Table 1: HQ links n*2^(n-1)", ldexp(n, n - 1), cube.links);
    ptc_claim_equal(claims, "Table 1: HQ diameter n", n, cube.diameter);
    ptc_claim_equal(claims, "Table 1: HQ degree n", n, cube.degree_mean);
    ptc_claim_equal(claims, "Table 1: HQ cost n^2", n * n, cube.cost);
    ptc_network_destroy(network);
}

static void table_1_exchanged(ptc_claims *claims, int s, int t, bool is_large) {
    ptc_properties eh;
    ptc_network *network = ptc_claims_open(claims, PTC_WANT_DISTANCES, &eh, "eh:%d,%d", s, t);
    if (!network) {
        return;
    }
    int n = s + t + 1;
    ptc_claim_equal(claims, "Table 1: EH(s,t) links (n+1)*2^(n-2)", ldexp(n + 1, n - 2), eh.links);
    ptc_claim_equal(claims, "Table 1: EH(s,t) diameter n+1", n + 1, eh.diameter);
    ptc_claim_equal(claims, "Table 1: EH(s,t) least degree s+1", s + 1, eh.degree_min);
    ptc_claim_equal(claims, "Table 1: EH(s,t) greatest degree t+1", t + 1, eh.degree_max);
    if (is_large) {
        ptc_claim_about(claims, "Table 1: EH(s,t) cost tends to n^2/2", n * n / 2.0, eh.cost);
    }
    ptc_network_destroy(network);
}

void ptc_claims_of_gui(ptc_claims *claims) {
    static const char *const small[] = {"eeh:1,1,2", "eeh:1,1,1", "eeh:1,1,3",
                                        "eeh:1,2,2", "xcube:3,2", "xcube:4,2"};
    static const char *const large[] = {"xcube:5,2", "xcube:6,2", "eeh:2,2,2", "eeh:2,3,2"};
    for (size_t i = 0; i < PTC_LENGTH(small); i++) {
        check_hierarchy(claims, small[i], PTC_WANT_ALL, sections_2_to_4);
    }
    for (int n = 3; n <= 9; n += 3) {
        table_1_hypercube(claims, n);
    }
    table_1_exchanged(claims, 1, 1, false);
    table_1_exchanged(claims, 2, 3, false);
    table_1_exchanged(claims, 5, 6, true);
    for (size_t i = 0; i < PTC_LENGTH(large); i++) {
        check_hierarchy(claims, large[i], PTC_WANT_DISTANCES, table_1_extended);
    }
    check_hierarchy(claims, "eeh:1,1,2", 0, table_2);
    check_hierarchy(claims, "xcube:3,2", 0, table_2);
}
