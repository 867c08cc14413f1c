/* Chooses a step, and makes the calls that must fail with the same class as under MPI alone. */
#include "random_steps.h"

/* MPICH itself has no class of their own for some mistakes, and lets one of them pass. There the
 * reference is what Open MPI gives. */
#ifdef MPICH
#define UNLESS_MPICH(call, class) (now->is_reference ? (class) : (call))
#else
#define UNLESS_MPICH(call, class) (call)
#endif

static int misuse_window(step *now, MPI_Win win) {
    int value = 0, peer = (now->rank + 1) % now->size;
    MPI_Datatype loose;
    int code;
    switch (draw(&now->shared, 10)) {
    case 0:
        return MPI_Put(&value, -1, MPI_INT, peer, 0, 1, MPI_INT, win);
    case 1:
        return MPI_Get(&value, 1, MPI_INT, now->size, 0, 1, MPI_INT, win);
    case 2:
        return MPI_Put(&value, 1, MPI_INT, peer, -1, 1, MPI_INT, win);
    case 3:
        return MPI_Put(&value, 1, MPI_INT, peer, 0, 1, MPI_DATATYPE_NULL, win);
    case 4:
        return MPI_Accumulate(&value, 1, MPI_INT, peer, 0, 1, MPI_INT, MPI_NO_OP, win);
    case 5:
        return UNLESS_MPICH(MPI_Accumulate(&value, 1, MPI_INT, peer, 0, 1, MPI_FLOAT, MPI_SUM, win),
                            MPI_ERR_ARG);
    case 6:
        return UNLESS_MPICH(MPI_Win_fence(1 << 20, win), MPI_ERR_ASSERT);
    case 7:
        return UNLESS_MPICH(MPI_Win_lock(-7, peer, 0, win), MPI_ERR_LOCKTYPE);
    case 8:
        return MPI_Put(&value, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, win);
    default:
        MPI_Type_contiguous(1, MPI_INT, &loose);
        code = MPI_Get(&value, 1, MPI_INT, peer, 0, 1, loose, win);
        MPI_Type_free(&loose);
        return code;
    }
}

static void run_mistake(step *now) {
    now->name = "mistake";
    int *cells;
    MPI_Win win;
    MPI_Win_allocate(4 * sizeof *cells, sizeof *cells, MPI_INFO_NULL, now->comm, &cells, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    MPI_Win_fence(0, win);
    for (int i = 0; i < 5; i++) {
        digest_ints(now, &(int){class_of(misuse_window(now, win))}, 1);
    }
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    MPI_Win_free(&win);
}

void run_communication(step *now) {
    void (*const steps[])(step *) = {run_window,     run_window,    run_window,    run_window,
                                     run_intercomm,  run_intercomm, run_intercomm, run_persistent,
                                     run_persistent, run_file,      run_mistake};
    steps[draw(&now->shared, sizeof steps / sizeof *steps)](now);
}
