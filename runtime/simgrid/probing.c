/* A copy takes no simulated time, so no port ever probes. */
#include "link/probing.h"

bool ptc_probing_takes_over(ptc_runtime *runtime, int32_t port) {
    (void)runtime, (void)port;
    return false;
}

bool ptc_probing_poll(ptc_runtime *runtime, ptc_activity *found) {
    (void)runtime, (void)found;
    return false;
}

void ptc_links_land(ptc_runtime *runtime, int32_t port, ptc_request *receive, void *buffer) {
    (void)runtime, (void)port, (void)receive, (void)buffer;
}

void ptc_probing_close(ptc_runtime *runtime) {
    (void)runtime;
}
