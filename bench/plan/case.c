#include "case.h"

#include "routing/routes.h"

static double total_blocks(ptc_blocks blocks, const ptc_network *guest) {
    const double vertices = guest->node_count;
    switch (blocks) {
    case PTC_BLOCKS_NONE:
        return 0;
    case PTC_BLOCKS_ONE_AT_ROOT:
        return 1;
    case PTC_BLOCKS_ONE_AT_ENDS:
        return 2;
    case PTC_BLOCKS_EACH_PARTNER:
        return guest->kind == PTC_NETWORK_HP ? 3 * vertices : vertices;
    case PTC_BLOCKS_EACH_VERTEX:
        return vertices * vertices;
    default:
        return vertices;
    }
}

double ptc_case_total_bytes(const ptc_case *subject, const ptc_network *guest, ptc_blocks blocks) {
    return total_blocks(blocks, guest) * (double)subject->bytes;
}

ptc_problem ptc_case_problem(const ptc_case *subject, const ptc_network *guest) {
    return (ptc_problem){.operation = subject->benchmark->operation,
                         .size = guest->node_count,
                         .petersen = guest->kind == PTC_NETWORK_HP,
                         .root = ptc_benchmark_has_root(subject->benchmark) ? subject->root : 0,
                         .bytes = subject->bytes,
                         .own_bytes = subject->bytes,
                         .item_bytes = ptc_case_item_bytes(subject),
                         .commutative = true,
                         .varying = subject->benchmark->content == PTC_CONTENT_KEYS};
}

ptc_status ptc_case_hops(const ptc_case *subject, const ptc_embedding *embedding, bool direct,
                         int32_t *hops, ptc_error *error) {
    ptc_route_finder finder = {.embedding = embedding, .direct = direct};
    const ptc_status status = ptc_route_find(&finder, subject->from, subject->to, error);
    *hops = finder.route.hops;
    ptc_route_finder_release(&finder);
    return status;
}
