/* A hypercube code ported to ptcube: a global sum by dimension exchange. The original's lines are
 * in the comments. Run it with: mpirun -n 40 dimension_exchange */
#include <ptcube/runtime.h>
#include <stdio.h>

static void check(ptc_status status, const char *message) {
    if (status != PTC_OK) {
        fprintf(stderr, "%s\n", message);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    ptc_options *options = ptc_options_create();
    ptc_options_set_machine(options, "pt:2x2");
    ptc_options_set_guest(options, "cube:5");
    ptc_runtime *runtime;
    ptc_error error;
    check(ptc_runtime_create(MPI_COMM_WORLD, options, &runtime, &error), error.message);
    ptc_options_destroy(options);

    ptc_vertex self = ptc_runtime_vertex(runtime); /* MPI_Comm_rank */
    int size = ptc_runtime_vertex_count(runtime);  /* MPI_Comm_size */
    if (self == PTC_NONE) {                        /* 8 of the 40 nodes only pass messages on */
        check(ptc_relay(runtime), ptc_runtime_error(runtime));
    } else {
        long sum = self, theirs;
        for (int bit = 1; bit < size; bit *= 2) {
            /* MPI_Sendrecv with self ^ bit */
            check(ptc_exchange(runtime, &sum, &theirs, 1, MPI_LONG, self ^ bit, 0, NULL),
                  ptc_runtime_error(runtime));
            sum += theirs;
        }
        if (self == 0) {
            printf("The %d vertex numbers add up to %ld.\n", size, sum);
        }
    }
    ptc_runtime_destroy(runtime);
    return MPI_Finalize();
}
