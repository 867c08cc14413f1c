/* MPI calls that go wrong, in front of the real ones. */
#include <mpi.h>

enum { DAMAGED_FROM_BYTES = 1000, DAMAGED_BELOW_BYTES = 2000 };

/* The runtime's packets: one bit of the payload changes on the way. */
int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (type == MPI_BYTE && count >= DAMAGED_FROM_BYTES && count < DAMAGED_BELOW_BYTES) {
        ((unsigned char *)buffer)[count - 8] ^= 1;
    }
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

/* Leaves whatever another variant put in the output. */
int MPI_Scan(const void *send, void *recv, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
    (void)send, (void)recv, (void)count, (void)type, (void)op, (void)comm;
    return MPI_SUCCESS;
}
