/* Kinds that are declared but not built yet. */
#include "failure.h"
#include "network_builder.h"
#include "network_types.h"

const ptc_network_type ptc_eh_type = {.name = "?", .syntax = "eh:S,T"};
const ptc_network_type ptc_xcube_type = {.name = "?", .syntax = "xcube:K,L"};
const ptc_network_type ptc_eeh_type = {.name = "?", .syntax = "eeh:S,T,L"};
const ptc_network_type ptc_file_type = {.name = "file", .syntax = "file:PATH"};

ptc_status ptc_network_read_file(const char *path, bool is_guest, ptc_link_list *list,
                                 ptc_error *error) {
    (void)is_guest;
    (void)list;
    return PTC_FAIL(error, PTC_ERR_INPUT, "file networks (%s) are not built yet", path);
}

ptc_status ptc_network_colour_edges(ptc_network *guest, ptc_error *error) {
    return PTC_FAIL(error, PTC_ERR_INPUT, "the guest %s is not built yet", guest->spec);
}
