/* Linked into every program of a sanitized build, so that LeakSanitizer reports ptcube's leaks and
 * not what Open MPI keeps until exit, or libotf2 after a damaged file. */
#undef _FORTIFY_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>
#include <stdarg.h>
#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are the sanitizer's and the C library's */
int __vasprintf_chk(char **text, int level, const char *format, va_list arguments);
int __asprintf_chk(char **text, int level, const char *format, ...);
void *hwloc_bitmap_alloc(void);

/* These libraries have no frame pointers, so a stack ends at the first of them. A block that ptcube
 * allocates is therefore not suppressed, unless it is an hwloc bitmap. */
const char *__lsan_default_suppressions(void) {
    return "leak:libmpi.so\n"
           "leak:libopen-pal.so\n"
           "leak:libopen-rte.so\n"
           "leak:libpmix.so\n"
           "leak:libevent_core\n"
           "leak:libopen-trace-format2\n"
           "leak:/mca_\n"
           "leak:libmca_common\n"
           "leak:/hwloc/hwloc_\n";
}

/* GCC 12's sanitizer misjudges a plug-in's thread-local block if that happens to start 16 bytes
 * into a page, and then crashes in the leak check. Naming frames would double the time of a short
 * rank, so run a test that fails again with LSAN_OPTIONS=symbolize=1. */
const char *__lsan_default_options(void) {
    return "print_suppressions=0:intercept_tls_get_addr=0:symbolize=0";
}

/* Open MPI is fortified and so calls these, whose blocks' stacks would end in the C library. */
int __vasprintf_chk(char **text, int level, const char *format, va_list arguments) {
    (void)level;
    __lsan_disable();
    const int length = vasprintf(text, format, arguments);
    __lsan_enable();
    return length;
}

int __asprintf_chk(char **text, int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = __vasprintf_chk(text, level, format, arguments);
    va_end(arguments);
    return length;
}

/* NOLINTEND(bugprone-reserved-identifier) */

/* The same for the bitmap that Open MPI keeps. */
void *hwloc_bitmap_alloc(void) {
    void *(*allocate)(void) = __extension__(void *(*)(void)) dlsym(RTLD_NEXT, __func__);
    __lsan_disable();
    void *bitmap = allocate();
    __lsan_enable();
    return bitmap;
}

/* A suppression cannot name a plug-in that MPI_Finalize has unloaded. */
int dlclose(void *handle) {
    (void)handle;
    return 0;
}
