/* No MPI call sorts, so this keeps Highway out of the program: see vqsort.h. */
#include "algorithms/sort/keys.h"
#include "algorithms/sort/vqsort.h"

void ptc_vqsort(void *keys, size_t count, size_t width) {
    ptc_plain_kernels.sort((ptc_keys){keys, (int64_t)count, (int64_t)width});
}
