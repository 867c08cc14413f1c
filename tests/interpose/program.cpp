// Exceptions from MPI's errors, and callbacks in C++. It has one thread, since MPICH itself keeps
// its lock when a handler throws.
#include <cstdio>
#include <cstdlib>
#include <mpi.h>

static void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

static void throw_code(MPI_Comm *, int *code, ...) {
    throw int{*code};
}

template <typename Thrown, typename Call> static void expect_throw(Call call) {
    try {
        call();
    } catch (const Thrown &) {
        MPI_Barrier(MPI_COMM_WORLD);
        return;
    }
    std::abort();
}

#if defined(MPICH) || OMPI_BUILD_CXX_BINDINGS
static int copy_in_world(const MPI::Comm &comm, int, void *, void *in, void *out, bool &copied) {
    *static_cast<void **>(out) = in;
    copied = comm.Get_size() == MPI::COMM_WORLD.Get_size();
    return MPI_SUCCESS;
}

static void add(const void *in, void *inout, int, const MPI::Datatype &) {
    *static_cast<int *>(inout) += *static_cast<const int *>(in);
}

static void start() {
    MPI::Init();
    MPI::Intracomm &world = MPI::COMM_WORLD;
    int rank = world.Get_rank(), size = world.Get_size();
    const int key = MPI::Comm::Create_keyval(copy_in_world, MPI::Comm::NULL_DELETE_FN, nullptr);
    world.Set_attr(key, &rank);
    MPI::Intracomm copy = world.Dup();
    int *kept = nullptr;
    require(copy.Get_attr(key, &kept) && kept == &rank);

    MPI::Op sum;
    sum.Init(add, true);
    int total = 0;
    copy.Allreduce(&rank, &total, 1, MPI::INT, sum);
    require(total == size * (size - 1) / 2);
    sum.Free();
    copy.Free();

#if defined(MPICH) || OMPI_HAVE_CXX_EXCEPTION_SUPPORT
    world.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    expect_throw<MPI::Exception>([&] { world.Send(&rank, 1, MPI::INT, size, 0); });
#endif
}
#else
static void start() {
    MPI_Init(nullptr, nullptr);
}
#endif

int main() {
    int rank, size, got;
    start();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);
    expect_throw<int>([] { MPI_Buffer_attach(nullptr, -1); });
    expect_throw<int>([] { MPI_Send(nullptr, 0, MPI_INT, 0, -5, MPI_COMM_WORLD); });

    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &got, 1, MPI_INT, MPI_ANY_SOURCE, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    require((got + 1) % size == rank);
    if (rank == 0) {
        std::printf("passed on %d\n", size);
    }
    return MPI_Finalize();
}
