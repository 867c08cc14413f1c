/* A preloaded library comes first only in the loader's global search. dlsym on a library's own
 * handle, which Julia and Python's ctypes use, reads that library's symbol table, so the table is
 * edited in memory. Replacing dlsym or dlopen would affect every library, since both depend on who
 * calls them. dladdr1 would find each entry for us, but it reads the whole table every time. */
#include "symbols.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* Of the segment that holds the address; 0 if the object has none. */
static int protection_at(const struct dl_phdr_info *object, uintptr_t address) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            return PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
                   (segment->p_flags & PF_X ? PROT_EXEC : 0);
        }
    }
    return 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers */
static void *find_table(const struct dl_phdr_info *object, ElfW(Sxword) tag) {
    const ElfW(Phdr) *segment = object->dlpi_phdr;
    while (segment->p_type != PT_DYNAMIC) {
        segment++;
    }
    const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + segment->p_vaddr);
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    const uintptr_t address = entry->d_un.d_ptr; /* relocated on most processors, but not all */
    return entry->d_tag == DT_NULL
               ? NULL
               : (void *)(address < object->dlpi_addr ? address + object->dlpi_addr : address);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* Only the hash table tells. GNU's kind ends with the last chain, whose last entry is odd. */
static size_t count_symbols(const struct dl_phdr_info *object) {
    const uint32_t *hash = find_table(object, DT_GNU_HASH);
    if (!hash) {
        return ((const Elf_Symndx *)find_table(object, DT_HASH))[1];
    }
    const uint32_t bucket_count = hash[0], first_hashed = hash[1], filter_words = hash[2];
    const uint32_t *buckets = hash + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *hash);
    uint32_t last = 0;
    for (uint32_t i = 0; i < bucket_count; i++) {
        last = buckets[i] > last ? buckets[i] : last;
    }
    while (buckets[bucket_count + last - first_hashed] % 2 == 0) {
        last++;
    }
    return (size_t)last + 1;
}

static bool holds_any(const struct dl_phdr_info *object, const ptc_handle_map *functions) {
    for (size_t i = 0; i < functions->capacity; i++) {
        if (functions->slots[i].key && protection_at(object, functions->slots[i].key)) {
            return true;
        }
    }
    return false;
}

static int redirect_in(struct dl_phdr_info *object, size_t size, void *map) {
    (void)size;
    const ptc_handle_map *replacements = map;
    if (!holds_any(object, replacements)) {
        return 0;
    }
    ElfW(Sym) *symbols = find_table(object, DT_SYMTAB), *end = symbols + count_symbols(object);
    char *page = (char *)symbols - (uintptr_t)symbols % (size_t)getpagesize();
    const int protection = protection_at(object, (uintptr_t)symbols);
    if (mprotect(page, (size_t)((char *)end - page), protection | PROT_WRITE) != 0) {
        return 1;
    }
    for (ElfW(Sym) *symbol = symbols; symbol < end; symbol++) {
        void *replacement = ptc_handle_map_find(replacements, object->dlpi_addr + symbol->st_value);
        if (replacement) {
            symbol->st_value = (uintptr_t)replacement - object->dlpi_addr;
        }
    }
    mprotect(page, (size_t)((char *)end - page), protection);
    return 0;
}

bool ptc_symbols_redirect(const ptc_handle_map *replacements) {
    return dl_iterate_phdr(redirect_in, (void *)replacements) == 0;
}
