#include "abi/backend.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's name for where the module starts */
extern const char __ehdr_start[];

/* Each rank has a copy of the program, which the command knows by its original's path. */
bool ptc_backend_locate(uintptr_t *address, char module[PATH_MAX]) {
    *address -= (uintptr_t)__ehdr_start;
    *module = '\0';
    return true;
}
