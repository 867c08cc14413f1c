/* Real time passes by itself. */
#include "platform.h"

void ptc_platform_spend(ptc_runtime *runtime, double duration_s) {
    (void)runtime, (void)duration_s;
}

void ptc_platform_release(ptc_runtime *runtime) {
    (void)runtime;
}
