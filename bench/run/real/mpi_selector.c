#include "run/mpi_selector.h"

void ptc_mpi_selector_prepare(MPI_Comm comm) {
    (void)comm;
}

void ptc_mpi_selector_switch(bool on) {
    (void)on;
}
