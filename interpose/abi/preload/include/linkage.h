/* How the preloaded library stands in for functions, and finds a thread's state. The build puts
 * this folder or simgrid/include on the include path. */
#ifndef PTC_LINKAGE_H
#define PTC_LINKAGE_H

extern _Thread_local struct ptc_program_thread ptc_this_thread;

#define PTC_NATIVE(name) ptc_pmpi.name
#define PTC_REPLACEABLE

/* See hooks/hook.h. */
#define HOOK(type, name, parameters)                                                               \
    static ptc_hooked hooked_##name;                                                               \
    PTC_API type ptc_hook_##name parameters __asm__(#name);                                        \
    type ptc_hook_##name parameters
#define NEXT(name) NEXT_FOR(name, NULL)
/* For a function of a library that may have been loaded for the caller alone, as Python does. */
#define NEXT_FOR(name, caller) PTC_HOOKED(ptc_hook_##name, hooked_##name, #name, caller)
#define PTC_HOOKED(like, hooked, name, caller)                                                     \
    (__extension__(__typeof__(like) *)(                                                            \
        (hooked).global ? (hooked).global : ptc_hooked_find(&(hooked), name, caller)))

typedef struct ptc_hooked {
    void *_Atomic global;
    struct ptc_private_copy *_Atomic copies;
} ptc_hooked;

void *ptc_hooked_find(ptc_hooked *hooked, const char *name, const void *caller);

#endif
