#include "executable.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_executable(const char *folder, size_t length, const char *name,
                          char path[PATH_MAX]) {
    struct stat file;
    snprintf(path, PATH_MAX, "%.*s%s%s", (int)length, folder, length > 0 ? "/" : "", name);
    return access(path, X_OK) == 0 && stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

bool ptc_executable_find(const char *name, char path[PATH_MAX], bool *here) {
    *here = false;
    if (strchr(name, '/')) {
        return is_executable("", 0, name, path);
    }
    for (const char *folder = getenv("PATH"); folder;) {
        size_t length = strcspn(folder, ":");
        if (is_executable(folder, length, name, path)) {
            return true;
        }
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    *here = is_executable(".", 1, name, path);
    return *here;
}

/* See interpose/abi/simgrid/executable.c and api_user.c. The version follows the owner's name. */
static ptc_build read_note(int file, const ElfW(Phdr) * notes) {
    static const char owner[] = "ptcube", whole[] = "ptcube\0\0" PTC_VERSION, api[] = "ptcube API";
    char text[1024];
    size_t wanted = notes->p_filesz < sizeof text ? notes->p_filesz : sizeof text;
    ssize_t bytes = pread(file, text, wanted, (off_t)notes->p_offset);
    if (bytes <= 0 || !memmem(text, (size_t)bytes, owner, sizeof owner)) {
        return PTC_BUILD_ORDINARY;
    }
    if (!memmem(text, (size_t)bytes, whole, sizeof whole)) {
        return PTC_BUILD_OTHER_VERSION;
    }
    return memmem(text, (size_t)bytes, api, sizeof api) ? PTC_BUILD_SIMULATED_API
                                                        : PTC_BUILD_SIMULATED;
}

static ptc_build read_build(int file) {
    ElfW(Ehdr) header;
    struct stat about;
    if (read(file, &header, sizeof header) != sizeof header || fstat(file, &about) != 0 ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr))) {
        return PTC_BUILD_ORDINARY;
    }
    if ((about.st_mode & S_ISUID && about.st_uid != getuid()) ||
        (about.st_mode & S_ISGID && about.st_gid != getgid())) {
        return PTC_BUILD_PRIVILEGED;
    }
    ptc_build build = PTC_BUILD_STATIC;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment = {0};
        off_t offset = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(file, &segment, sizeof segment, offset) > 0 && segment.p_type == PT_INTERP) {
            build = PTC_BUILD_ORDINARY;
        } else if (segment.p_type == PT_NOTE && read_note(file, &segment) != PTC_BUILD_ORDINARY) {
            return read_note(file, &segment);
        }
    }
    return build;
}

ptc_build ptc_executable_build(const char *path) {
    int file = open(path, O_RDONLY);
    if (file < 0) {
        return PTC_BUILD_ORDINARY;
    }
    ptc_build build = read_build(file);
    close(file);
    return build;
}

bool ptc_executable_mentions(const char *path, const char *text) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return false;
    }
    char *name = NULL;
    size_t capacity = 0;
    bool found = false;
    while (!found && getdelim(&name, &capacity, '\0', file) > 0) {
        found = strstr(name, text);
    }
    free(name);
    fclose(file);
    return found;
}
