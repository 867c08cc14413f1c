/* mpi_calls_scenes SCENE: small programs for four ranks, whose statistics and times figures.sh
 * checks. Rank 0 prints its times in microseconds, as a JSON object. */
#include "world.h"

#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { LONG_BYTES = 1000000 };
static char buffer[LONG_BYTES];
static double last_s;

static void lap(const char *name) {
    double now_s = MPI_Wtime();
    if (rank_in(WORLD) == 0 && name) {
        printf("\"%s\": %.3f, ", name, 1e6 * (now_s - last_s));
    }
    last_s = now_s;
}

static void pass_time(double duration_s) {
    for (double end_s = MPI_Wtime() + duration_s; MPI_Wtime() < end_s;) {
    }
}

/* Rank 0 reads and writes the memory of rank 1, whose clock is far ahead. */
static void window(void) {
    MPI_Win win;
    MPI_Win_create(buffer, sizeof buffer, 1, MPI_INFO_NULL, WORLD, &win);
    if (rank_in(WORLD) == 1) {
        pass_time(0.01);
    } else if (rank_in(WORLD) == 0) {
        pass_time(0.001); /* for the links to fall idle */
        lap(NULL);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
        lap("lock");
        MPI_Put(buffer, 8, MPI_BYTE, 1, 0, 8, MPI_BYTE, win);
        MPI_Win_flush(1, win);
        lap("put");
        MPI_Get(buffer, 8, MPI_BYTE, 1, 0, 8, MPI_BYTE, win);
        MPI_Win_flush(1, win);
        lap("get");
        MPI_Put(buffer, LONG_BYTES, MPI_BYTE, 1, 0, LONG_BYTES, MPI_BYTE, win);
        MPI_Win_unlock(1, win);
        lap("long_put");
    }
    MPI_Win_fence(0, win);
    lap("fence");
    MPI_Win_free(&win);
}

static void hold_lock(MPI_Win win, int target, double duration_s) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, win);
    pass_time(duration_s);
    MPI_Put(buffer, 1, MPI_BYTE, target, 8, 1, MPI_BYTE, win);
    MPI_Win_unlock(target, win);
}

/* The host runs rank 1 first, though its clock is 10 ms ahead of rank 0's. */
static void out_of_order(void) {
    MPI_Win win;
    MPI_Win_create(buffer, 16, 1, MPI_INFO_NULL, WORLD, &win);
    if (rank_in(WORLD) == 1) {
        pass_time(0.01);
        hold_lock(win, 3, 0);
    } else if (rank_in(WORLD) == 0) {
        pass_time(0.001);
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 200000000},
                NULL); /* on the host alone */
        lap(NULL);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 3, 0, win);
        MPI_Get(buffer, 8, MPI_BYTE, 3, 0, 8, MPI_BYTE, win);
        MPI_Win_flush(3, win);
        lap("other_bytes");
        MPI_Get(buffer, 1, MPI_BYTE, 3, 8, 1, MPI_BYTE, win);
        MPI_Win_unlock(3, win);
        lap("written_byte");
    }
    MPI_Barrier(WORLD);
    lap(NULL);
    hold_lock(win, 3, 0.001);
    MPI_Barrier(WORLD);
    lap("contended");
    MPI_Win_lock_all(0, win);
    if (rank_in(WORLD) == 1) {
        pass_time(0.01);
        MPI_Put("!", 1, MPI_BYTE, 0, 15, 1, MPI_BYTE, win);
    }
    for (int turn = 0; rank_in(WORLD) == 0 && (turn < 20 || buffer[15] != '!'); turn++) {
        MPI_Win_sync(win);
    }
    MPI_Win_sync(win);
    lap("flag");
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
}

static void make_rank_3_late(void) {
    lap(NULL);
    pass_time(rank_in(WORLD) == 3 ? 0.001 : 0);
}

static void file(void) {
    MPI_File file;
    make_rank_3_late();
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    lap("open");
    MPI_Offset offset = (MPI_Offset)rank_in(WORLD) * LONG_BYTES;
    make_rank_3_late();
    MPI_File_write_at(file, offset, buffer, LONG_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
    lap("alone");
    MPI_File_write_at_all(file, offset, buffer, LONG_BYTES, MPI_BYTE, MPI_STATUS_IGNORE);
    lap("together");
    MPI_File_close(&file);
}

/* Each of these calls must wait for the late member. */
static void meetings(void) {
    MPI_Comm half, inter, made;
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    make_rank_3_late();
    MPI_Comm_create_group(WORLD, group, 0, &made);
    lap("create_group");
    make_rank_3_late();
    MPI_Comm_split(made, rank_in(WORLD) % 2, 0, &half);
    lap("split");
    make_rank_3_late();
    MPI_Intercomm_create(half, 0, WORLD, 1 - rank_in(WORLD) % 2, 0, &inter);
    lap("intercomm");
    make_rank_3_late();
    MPI_Allreduce(buffer, buffer + 8, 1, MPI_INT, MPI_SUM, inter);
    lap("allreduce");
    MPI_File file;
    MPI_Request request;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    make_rank_3_late();
    MPI_File_iwrite_at_all(file, rank_in(WORLD), buffer, 1, MPI_BYTE, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    lap("iwrite_all");
    MPI_File_close(&file);
    MPI_Group_free(&group);
    MPI_Comm_free(&made);
    MPI_Comm_free(&half);
    MPI_Comm_free(&inter);
}

/* MPI makes and frees a request of its own for each access. */
static void many_accesses(void) {
    MPI_File file;
    MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    for (int round = 0; round < 3000; round++) {
        MPI_File_write_at_all_begin(file, rank_in(WORLD), buffer, 1, MPI_BYTE);
        MPI_File_write_at_all_end(file, buffer, MPI_STATUS_IGNORE);
    }
    MPI_File_close(&file);
}

static void stray_put(void) {
    MPI_Win win;
    MPI_Win_create(buffer, 8, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(buffer, 1, MPI_BYTE, 0, rank_in(WORLD) == 2 ? 8 : 0, 1, MPI_BYTE, win);
    MPI_Win_free(&win);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"window", window},     {"out-of-order", out_of_order},
                  {"file", file},         {"many-accesses", many_accesses},
                  {"meetings", meetings}, {"stray-put", stray_put}};
    MPI_Init(&argc, &argv);
    fputs(rank_in(WORLD) == 0 ? "{" : "", stdout);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes && argc > 1; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
        }
    }
    fputs(rank_in(WORLD) == 0 ? "\"done\": true}\n" : "", stdout);
    return MPI_Finalize();
}
