/* One interface to every network, as machine or as guest. A guest's vertices and edges are the
 * nodes and links here. A network never changes once built, so ranks and threads may share one. */
#ifndef PTC_NETWORK_H
#define PTC_NETWORK_H

#include <ptcube/base.h>
#include <stdbool.h>
#include <stddef.h>

typedef int32_t ptc_link; /* undirected */
typedef int32_t ptc_arc;  /* one direction of a link */

enum {
    PTC_MAX_PARAMETERS = 24,
    PTC_LABEL_CAPACITY = 128,
    PTC_MAX_PER_NODE = 4096,
    PTC_MAX_NODES = 1 << 22,
    PTC_MAX_LINKS = 1 << 25
};

typedef enum ptc_network_kind {
    PTC_NETWORK_PT,
    PTC_NETWORK_HP,
    PTC_NETWORK_CUBE,
    PTC_NETWORK_MESH,
    PTC_NETWORK_TORUS,
    PTC_NETWORK_EH,
    PTC_NETWORK_XCUBE,
    PTC_NETWORK_EEH,
    PTC_NETWORK_TWISTED,
    PTC_NETWORK_FILE
} ptc_network_kind;

/* Who chooses a message's route. Under all but the first, the network does. */
typedef enum ptc_routing {
    PTC_ROUTING_EMBEDDING,
    PTC_ROUTING_DIMENSION_ORDER,
    PTC_ROUTING_BALANCED,
    PTC_ROUTING_ADAPTIVE, /* whatever needs one route for a pair takes the balanced one */
    PTC_ROUTING_COUNT,
    PTC_ROUTING_USUAL /* as a wish only: dimension order where there are axes, else balanced */
} ptc_routing;

typedef struct ptc_network {
    ptc_network_kind kind;
    char *spec;                             /* canonical, such as "pt:4x2" */
    int32_t parameters[PTC_MAX_PARAMETERS]; /* the numbers of the spec, in order */
    int32_t parameter_count;
    uint32_t wrapped_axes; /* a bit for each; a torus that wraps only some is of the kind mesh */

    int32_t node_count;    /* dead ones included */
    int32_t element_count; /* nodes from this index up are controllers, which hold no vertex */
    int32_t link_count;    /* live links: dead ones are not stored */
    bool *dead;            /* by node; a dead node has no links */
    char *failures;        /* canonical --fail list; "" for none */

    ptc_arc *first_arc;       /* node n's arcs are first_arc[n] up to first_arc[n + 1] */
    ptc_node *arc_head;       /* ascending within a node */
    ptc_link *arc_link;       /* by arc */
    ptc_node (*link_ends)[2]; /* lower node first */
    double *link_weight;      /* relative traffic on a guest's edges; NULL if they are equal */

    /* Guests only. On cube, round r is bit r. On hp, round r is bit r of u and the Petersen edges
     * come last. Other guests are edge-coloured. */
    int32_t round_count;
    int32_t *link_round;

    int32_t dead_link_count; /* they follow the live ones in link_ends */

    /* Files only. Users see a node's number and label, and never its position in the arrays. */
    int32_t first_number; /* the number of node 0, where the numbers count up from 0 or 1 */
    int32_t *numbers;     /* by node, ascending, where they do not; else NULL */
    char *labels;         /* each node's label and its terminator in turn; NULL if unnamed */
    int32_t *label_start; /* by node, with the length of `labels` last */

    int32_t per_node; /* the most vertices that a node holds */
    ptc_routing routing;
    uint16_t *balanced_ports; /* NULL, or by target and then node: which of its arcs comes next */

    char *note; /* NULL, or sentences for the user about how this network was read or chosen */
} ptc_network;

/* `failures` is a --fail list or NULL. */
ptc_status ptc_machine_create(const char *spec, const char *failures, ptc_network **machine,
                              ptc_error *error);
ptc_status ptc_guest_create(const char *spec, ptc_network **guest, ptc_error *error);
/* Only for a machine that nothing else uses yet. After a failure it can only be destroyed. */
ptc_status ptc_machine_add_failures(ptc_network *machine, const char *failures, ptc_error *error);
void ptc_network_destroy(ptc_network *network);
/* The path within `spec` if it names a file; else, and for NULL, NULL. */
const char *ptc_spec_path(const char *spec);

/* The nodes of the network, without building it. 0 for NULL, a file or a wrong spec. */
int32_t ptc_spec_node_count(const char *spec);

/* Nodes below element_count that are not dead: those that can hold vertices. */
int32_t ptc_network_live_elements(const ptc_network *network);

/* Lists the live nodes in a random order that is always the same, and returns their number. */
int32_t ptc_network_shuffle_live_nodes(const ptc_network *network, ptc_node *order);

static inline ptc_node ptc_network_arc_tail(const ptc_network *network, ptc_arc arc) {
    const ptc_node *ends = network->link_ends[network->arc_link[arc]];
    return ends[ends[0] == network->arc_head[arc]];
}

static inline int32_t ptc_network_degree(const ptc_network *network, ptc_node node) {
    return network->first_arc[node + 1] - network->first_arc[node];
}

/* A node's index as users read and write it: a file keeps its own numbers. */
static inline int32_t ptc_network_number(const ptc_network *network, ptc_node node) {
    return network->numbers ? network->numbers[node] : node + network->first_number;
}

/* The reverse, or PTC_NONE if no node has that number. */
ptc_node ptc_network_node_numbered(const ptc_network *network, int64_t number);

/* PTC_NONE if no link joins them. */
ptc_arc ptc_network_arc(const ptc_network *network, ptc_node from, ptc_node to);

/* A label from a file is any printable UTF-8, so every output must escape it. */
void ptc_network_label(const ptc_network *network, ptc_node node, char label[PTC_LABEL_CAPACITY]);
/* For messages: the index and the label, as in "17 (1,0,7)". */
typedef struct ptc_node_name {
    char text[PTC_LABEL_CAPACITY + 16];
} ptc_node_name;
ptc_node_name ptc_network_node_name(const ptc_network *network, ptc_node node);
/* Takes a label or an index. */
ptc_status ptc_network_parse_node(const ptc_network *network, const char *text, ptc_node *node,
                                  ptc_error *error);

/* Breadth-first search. Both arrays hold node_count entries. `order` gets the nodes reached,
 * nearest first, and their number is returned; the others' distance is PTC_NONE. */
int32_t ptc_network_distances(const ptc_network *network, ptc_node source, int32_t *distance,
                              ptc_node *order);

/* The one rule for "the" shortest path, which the runtime, the cost model and `route` share: of
 * the neighbours that are nearer to `target`, take the one whose value here is least. It looks
 * random so that ties spread over the links. */
static inline uint32_t ptc_hop_preference(ptc_node at, ptc_node neighbour, ptc_node target) {
    uint32_t mixed = ((uint32_t)at * 0x9e3779b1U) ^ ((uint32_t)neighbour * 0x85ebca6bU) ^
                     ((uint32_t)target * 0xc2b2ae35U);
    return (mixed ^ (mixed >> 15)) * 0x2c1b3c6dU;
}

/* The next arc of that path, given every node's distance to `target`. */
ptc_arc ptc_network_next_arc(const ptc_network *network, const int32_t *distance, ptc_node at,
                             ptc_node target);

#endif
