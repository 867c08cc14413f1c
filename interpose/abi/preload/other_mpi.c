#include "other_mpi.h"

#include "binary_interface.h"
#include "failure.h"
#include "settings/launched.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_VERSION = 8192 }; /* MPICH's limit; Open MPI's is less */

static ptc_status check_object(const char *path, ptc_error *error) {
    void *object = dlopen(*path ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    if (!object) {
        return PTC_OK;
    }
    void *address = dlsym(object, "PMPI_Get_library_version");
    void *mark = dlsym(object, PTC_MPI_MARK);
    dlclose(object);
    Dl_info library, marked;
    if (!address || !dladdr(address, &library) ||
        (mark && dladdr(mark, &marked) && marked.dli_fbase == library.dli_fbase)) {
        return PTC_OK;
    }
    int (*get_version)(char *, int *);
    memcpy(&get_version, &address, sizeof get_version);
    char version[LONGEST_VERSION] = "";
    get_version(version, &(int){0});
    Dl_info ours = {.dli_fname = "?"};
    dladdr(dlsym(RTLD_DEFAULT, PTC_MPI_MARK), &ours);
    return PTC_FAIL(error, PTC_ERR_INPUT,
                    "the program uses '%.*s' (%.300s), but this ptcube was built with " PTC_MPI_NAME
                    " (%.300s); build one of them again with the other's mpicc",
                    (int)strcspn(version, ",\n"), version, library.dli_fname, ours.dli_fname);
}

/* Either library may come first in the loader's order, so every object is asked. */
void ptc_refuse_other_mpi(void) {
    for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next) {
        ptc_error error;
        ptc_status status = check_object(object->l_name, &error);
        if (status != PTC_OK) {
            _exit(ptc_conclude_as_rank("ptcube", status, &error));
        }
    }
    dlerror(); /* leaves no failed search for the program to find */
}
