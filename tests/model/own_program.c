/* A user's SMPI program: the last rank prints its host and when a message from the first arrives.
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    char message[1000] = {0}, host[MPI_MAX_PROCESSOR_NAME];
    int rank, ranks, length;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (rank == 0) {
        MPI_Send(message, sizeof message, MPI_BYTE, ranks - 1, 0, MPI_COMM_WORLD);
    } else if (rank == ranks - 1) {
        MPI_Recv(message, sizeof message, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Get_processor_name(host, &length);
        printf("%s %.3f\n", host, MPI_Wtime() * 1e6);
    }
    MPI_Finalize();
    return 0;
}
