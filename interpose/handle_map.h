/* From MPI's handles, which in Open MPI are pointers, to records of ours. */
#ifndef PTC_HANDLE_MAP_H
#define PTC_HANDLE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as zeros. Open addressing, at most half full. */
typedef struct ptc_handle_map {
    struct ptc_handle_slot {
        const void *handle; /* NULL in an empty slot */
        void *record;
    } * slots;
    size_t capacity, count;
} ptc_handle_map;

/* The handle must be new and not NULL. False if memory runs out. */
bool ptc_handle_map_add(ptc_handle_map *map, const void *handle, void *record);
/* NULL if it is not there. */
void *ptc_handle_map_find(const ptc_handle_map *map, const void *handle);
/* The handle must be there. */
void ptc_handle_map_remove(ptc_handle_map *map, const void *handle);
void ptc_handle_map_release(ptc_handle_map *map);

#endif
