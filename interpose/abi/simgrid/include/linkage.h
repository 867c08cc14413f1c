/* The same as preload/include/linkage.h, for a program that `ptcube cc` has linked. */
#ifndef PTC_LINKAGE_H
#define PTC_LINKAGE_H

/* Thousands of copies of a program cannot each have thread-local storage. */
struct ptc_program_thread *ptc_own_thread(void) __attribute__((const));
#define ptc_this_thread (*ptc_own_thread())

/* The table has only the functions that were replaced. A full one would keep the code of every call
 * in every rank. */
#define PTC_NATIVE(name)                                                                           \
    __extension__({                                                                                \
        extern __typeof__(*ptc_pmpi.name) ptc_checked_##name;                                      \
        ptc_pmpi.name ? ptc_pmpi.name : ptc_checked_##name;                                        \
    })

/* A simulated program may link a profiler statically, whose functions then replace ours. */
#define PTC_REPLACEABLE __attribute__((weak))

#define HOOK(type, name, parameters)                                                               \
    type ptc_next_##name parameters __asm__("__real_" #name);                                      \
    PTC_API type ptc_hook_##name parameters __asm__("__wrap_" #name);                              \
    type ptc_hook_##name parameters
#define NEXT(name) ptc_next_##name
#define NEXT_FOR(name, caller) ((void)(caller), NEXT(name))

#endif
