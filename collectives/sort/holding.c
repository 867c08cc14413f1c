#include "holding.h"

/* Apart from those of the patterns that a sort uses. */
enum { TAG = PTC_STEP_TAGS - 1 };

bool ptc_holding_begin(ptc_holding *holding, const ptc_problem *problem,
                       const ptc_key_kernels *kernels, ptc_schedule *schedule) {
    int64_t count = problem->own_bytes / problem->item_bytes;
    *holding = (ptc_holding){.kernels = kernels,
                             .kind = problem->key_kind,
                             .width = problem->item_bytes,
                             .count = count,
                             .keys = {PTC_OUTPUT, count},
                             .spare = {.place.area = PTC_AREA_SCRATCH},
                             .inbox = {.place.area = PTC_AREA_SCRATCH},
                             .schedule = schedule};
    holding->letter = ptc_schedule_reserve(schedule, PTC_EAGER_BYTES);
    holding->reply = ptc_schedule_reserve(schedule, PTC_EAGER_BYTES);
    if (!ptc_schedule_provide(schedule)) {
        return false;
    }
    ptc_keys_encode(ptc_holding_keys(holding), holding->kind);
    kernels->sort(ptc_holding_keys(holding));
    return true;
}

void ptc_holding_end(ptc_holding *holding) {
    ptc_keys_decode(ptc_holding_keys(holding), holding->kind);
    ptc_schedule_copy(holding->schedule, holding->keys.place, PTC_OUTPUT,
                      holding->count * holding->width);
}

void ptc_holding_correspond(ptc_holding *holding, int32_t peer, int64_t bytes) {
    ptc_schedule_send(holding->schedule, peer, TAG, holding->letter, bytes);
    ptc_schedule_recv(holding->schedule, peer, TAG, holding->reply, bytes);
}

/* Scratch is never given back, so a room that is outgrown is replaced by one with some to spare. */
static bool make_room(ptc_holding *holding, ptc_key_room *room, int64_t count) {
    if (count > room->capacity) {
        room->capacity = count + count / 4;
        room->place = ptc_schedule_reserve(holding->schedule, room->capacity * holding->width);
    }
    return ptc_schedule_provide(holding->schedule);
}

void ptc_holding_trade(ptc_holding *holding, int32_t peer, ptc_key_range given, int64_t count) {
    if (given.count > 0) {
        ptc_schedule_send(holding->schedule, peer, TAG,
                          ptc_place_after(holding->keys.place, given.first * holding->width),
                          given.count * holding->width);
    }
    if (count > 0 && make_room(holding, &holding->inbox, count)) {
        ptc_schedule_recv(holding->schedule, peer, TAG, holding->inbox.place,
                          count * holding->width);
    }
}

static void merge_into_spare(ptc_holding *holding, ptc_key_range kept, ptc_place received,
                             int64_t count) {
    if (!make_room(holding, &holding->spare, kept.count + count)) {
        return;
    }
    holding->kernels->merge(ptc_keys_part(ptc_holding_keys(holding), kept.first, kept.count),
                            (ptc_keys){ptc_holding_at(holding, received), count, holding->width},
                            ptc_holding_at(holding, holding->spare.place));
    ptc_key_room vacated = holding->keys;
    holding->keys = holding->spare;
    holding->spare = vacated;
    holding->count = kept.count + count;
}

void ptc_holding_replace(ptc_holding *holding, ptc_key_range given, ptc_place received,
                         int64_t count) {
    if (given.count > 0 || count > 0) {
        ptc_key_range kept = {given.first == 0 ? given.count : 0, holding->count - given.count};
        merge_into_spare(holding, kept, received, count);
    }
}

void ptc_holding_vacate(ptc_holding *holding) {
    if (holding->keys.place.area == PTC_AREA_OUTPUT) {
        merge_into_spare(holding, (ptc_key_range){0, holding->count}, holding->reply, 0);
    }
}
