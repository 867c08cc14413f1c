#include "sites.h"

#include "abi/backend.h"
#include "describe/layer.h"
#include "handle_map.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unwind.h>

typedef struct place {
    int32_t number; /* 0 in a binding, such as Fortran's, whose caller is the site */
    /* There, where the address in that caller was last seen, in words above the entry's frame. */
    ptrdiff_t slot;
} place;

static ptc_handle_map places;
static int32_t site_count;

static uintptr_t key_of(ptc_call_number call, uintptr_t address) {
    return address * PTC_CALL_COUNT + call;
}

static place *find_place(ptc_call_number call, uintptr_t address, void (*announce)(const char *)) {
    place *found = ptc_handle_map_find(&places, key_of(call, address));
    if (found) {
        return found;
    }
    found = ptc_describe_allocate(1, sizeof *found);
    ptc_require_memory(ptc_handle_map_add(&places, key_of(call, address), found));
    char module[PATH_MAX], text[PATH_MAX + 100];
    if (ptc_backend_locate(&address, module)) {
        snprintf(text, sizeof text, "%s %" PRIxPTR " %s", ptc_call_name(call), address, module);
        announce(text);
        found->number = ++site_count;
    }
    return found;
}

typedef struct search {
    ptc_call_number call;
    uintptr_t start;
    void (*announce)(const char *);
    place *binding;
    bool has_started;
    int32_t number;
} search;

__attribute__((no_sanitize("address", "thread"))) static uintptr_t stack_word(ptrdiff_t slot) {
    return ((const uintptr_t *)ptc_this_thread.frame)[slot];
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    search *state = context;
    const uintptr_t address = _Unwind_GetIP(frame);
    state->has_started |= address == state->start;
    state->number = state->has_started && address
                        ? find_place(state->call, address, state->announce)->number
                        : 0;
    if (state->number == 0) {
        return _URC_NO_REASON;
    }
    ptrdiff_t slot = (ptrdiff_t)(_Unwind_GetCFA(frame) - (uintptr_t)ptc_this_thread.frame) /
                     (ptrdiff_t)sizeof(uintptr_t);
    while (--slot > 0 && stack_word(slot) != address) {
    }
    state->binding->slot = slot > 0 ? slot : 0;
    return _URC_END_OF_STACK;
}

/* Unwinding takes microseconds. A binding's frames keep their size, so it is needed only where the
 * usual word of the stack is not a known site. */
int32_t ptc_site_number(ptc_call_number call, const void *return_address,
                        void (*announce)(const char *site)) {
    place *nearest = find_place(call, (uintptr_t)return_address, announce);
    const place *known = nearest->slot
                             ? ptc_handle_map_find(&places, key_of(call, stack_word(nearest->slot)))
                             : nearest;
    if (known && known->number) {
        return known->number;
    }
    search state = {call, (uintptr_t)return_address, announce, .binding = nearest};
    _Unwind_Backtrace(visit_frame, &state);
    return state.number;
}
