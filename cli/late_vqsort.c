/* The command loads Highway only when it first sorts keys: see vqsort.h. */
#include "algorithms/sort/vqsort.h"
#include "failure.h"
#include "launch/launcher.h"
#include "messages.h"

#include <dlfcn.h>
#include <stdlib.h>

typedef void sort_function(void *keys, size_t count, size_t width);

static sort_function *load(void) {
    char path[PATH_MAX];
    ptc_error error;
    if (ptc_installed_file(PTC_VQSORT_MODULE, path, &error) != PTC_OK) {
        exit(ptc_conclude("ptcube", PTC_ERR_SYSTEM, &error));
    }
    void *module = dlopen(path, RTLD_NOW);
    if (!module) {
        ptc_error_format(&error, "cannot load the sort: %.800s", dlerror());
        exit(ptc_conclude("ptcube", PTC_ERR_SYSTEM, &error));
    }
    return __extension__(sort_function *) dlsym(module, "ptc_vqsort");
}

void ptc_vqsort(void *keys, size_t count, size_t width) {
    static sort_function *_Atomic sort;
    if (!sort) {
        sort = load();
    }
    sort(keys, count, width);
}
