#include "abi/backend.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

typedef struct owner {
    uintptr_t address, base;
    const char *name;
} owner;

static int find_owner(struct dl_phdr_info *module, size_t size, void *context) {
    (void)size;
    owner *wanted = context;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            wanted->address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            wanted->base = module->dlpi_addr;
            wanted->name = module->dlpi_name;
            return 1;
        }
    }
    return 0;
}

/* dladdr would also search the module's symbols, which takes a large one a fraction of a
 * millisecond. */
bool ptc_backend_locate(uintptr_t *address, char module[PATH_MAX]) {
    owner found = {.address = *address}, own = {.address = (uintptr_t)&ptc_pmpi};
    *module = '\0';
    if (!dl_iterate_phdr(find_owner, &found)) {
        return true;
    }
    *address -= found.base;
    if (!realpath(*found.name ? found.name : "/proc/self/exe", module)) {
        *module = '\0';
    }
    return strncmp(basename(found.name), "libmpi", strlen("libmpi")) != 0 &&
           !(dl_iterate_phdr(find_owner, &own) && own.base == found.base);
}
