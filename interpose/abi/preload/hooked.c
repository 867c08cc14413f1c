/* Finds the function that a hook stands in for. */
#include "hooks/hook.h"

#include <dlfcn.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ptc_private_copy {
    struct ptc_private_copy *next;
    const void *caller;
    void *function;
} private_copy;

static void *find_beside(const void *caller, const char *name) {
    Dl_info place;
    void *library =
        dladdr(caller, &place) ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    return library ? dlsym(library, name) : NULL; /* it stays open, so that the address lasts */
}

void *ptc_hooked_find(ptc_hooked *hooked, const char *name, const void *caller) {
    for (const private_copy *copy = hooked->copies; copy; copy = copy->next) {
        if (copy->caller == caller) {
            return copy->function;
        }
    }
    /* Before glibc 2.36, dlsym would give the condition variables of 2002. */
    void *function = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    function = function ? function : dlsym(RTLD_NEXT, name);
    if (function) {
        hooked->global = function;
        return function;
    }
    function = find_beside(caller, name);
    private_copy *copy = function ? malloc(sizeof *copy) : NULL;
    if (!copy) {
        fprintf(stderr, "ptcube: cannot find the program's %s\n", name);
        abort();
    }
    *copy = (private_copy){hooked->copies, caller, function};
    while (!atomic_compare_exchange_weak(&hooked->copies, &copy->next, copy)) {
    }
    return function;
}

/* The linker sends this library's own calls of these past their hooks. */
#define OWN_CALLS(name, ...)                                                                       \
    int ptc_own_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                      \
    int ptc_own_##name(PTC_PARAMETERS(__VA_ARGS__)) {                                              \
        static ptc_hooked hooked;                                                                  \
        return PTC_HOOKED(ptc_own_##name, hooked, #name, NULL)(PTC_ARGUMENTS(__VA_ARGS__));        \
    }
OWN_CALLS(clock_gettime, clockid_t, struct timespec *)
OWN_CALLS(timespec_get, struct timespec *, int)
OWN_CALLS(nanosleep, const struct timespec *, struct timespec *)
OWN_CALLS(sem_clockwait, sem_t *, clockid_t, const struct timespec *)
