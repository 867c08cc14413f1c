#include "run/start_line.h"

void ptc_start_line_open(ptc_start_line *line, MPI_Comm comm) {
    *line = (ptc_start_line){.comm = comm};
}

void ptc_start_line_wait(const ptc_start_line *line) {
    MPI_Barrier(line->comm);
}

void ptc_start_line_close(ptc_start_line *line) {
    (void)line;
}

ptc_status ptc_finish_line_wait(const ptc_start_line *line, ptc_runtime *runtime) {
    (void)line;
    return ptc_drain(runtime);
}
