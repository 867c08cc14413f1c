/* SimGrid loads a program as a shared library, once for each rank. The interposer is linked into
 * it, so that each rank has a copy of that too, but libptcube-simulated.so is loaded only once.
 * cmake/Simulation.cmake makes the files named here. */
#include "compiler.h"

#include "failure.h"
#include "messages.h"
#include "simulator.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct language {
    const char *command, *variable, *compiler;
} languages[] = {[PTC_LANGUAGE_C] = {"ptcube cc", "PTCUBE_CC", "cc"},
                 [PTC_LANGUAGE_CXX] = {"ptcube c++", "PTCUBE_CXX", "c++"}};

/* `words` has a space before and after each. */
static const char *find_word(char **arguments, const char *words) {
    for (; *arguments; arguments++) {
        const char *at = **arguments == '-' ? words : NULL;
        size_t length = strlen(*arguments);
        while (at && (at = strstr(at + 1, *arguments))) {
            if (at[-1] == ' ' && at[length] == ' ') {
                return *arguments;
            }
        }
    }
    return NULL;
}

/* Build systems also ask a compiler about itself, as with --version or -v. */
static bool links(char **arguments) {
    bool has_input = false;
    for (char **word = arguments; *word; word++) {
        has_input |= **word != '-' || strcmp(*word, "-") == 0;
    }
    return has_input && !find_word(arguments, " -c -S -E -M -MM -fsyntax-only -r ");
}

static ptc_status add_linking(ptc_command_line *line, const char *folder, char **arguments,
                              ptc_error *error) {
    const char *refused = find_word(arguments, " -shared -static -static-pie ");
    if (refused) {
        return PTC_FAIL(error, PTC_ERR_INPUT, "%s: %s", refused,
                        strcmp(refused, "-shared") == 0
                            ? "all simulated ranks would share a shared library's variables, and "
                              "its MPI calls would miss the machine; build a static library"
                            : "SimGrid loads the program as a shared library; leave it out");
    }
    ptc_command_line_split(line, "-shared -x none");
    ptc_command_line_add(line, "%s/interposer.o", folder);
    ptc_command_line_add(line, "%s/api.a", folder);
    ptc_command_line_add(line, "%s/libptcube-simulated.so", folder);
    ptc_command_line_add(line, "-Xlinker");
    ptc_command_line_add(line, "-rpath=%s", folder);
    ptc_command_line_add(line, "-Xlinker");
    ptc_command_line_add(line, "--version-script=%s/exports.map", folder);
    ptc_command_line_add(line, "@%s/link-options.txt", folder);
    return PTC_OK;
}

static ptc_status build_command(const struct language *language, char **arguments,
                                ptc_command_line *line, ptc_error *error) {
    char folder[PATH_MAX];
    PTC_TRY(ptc_simulation_file("simgrid", folder, error));
    const char *chosen = getenv(language->variable);
    ptc_command_line_split(line, chosen && chosen[strspn(chosen, " \t\r\n")] ? chosen
                                                                             : language->compiler);
    ptc_command_line_add(line, "-I%s/include", folder); /* ahead of any other MPI's header */
    const bool linking =
        links(arguments) || (find_word(arguments, " -show --showme ") && !arguments[1]);
    ptc_command_line_split(line,
                           linking ? "-Wl,--undefined=main" : ""); /* it may be in an archive */
    for (char **word = arguments; *word; word++) {
        /* A build that was written for libptcube finds the simulated one linked in already. */
        if (!find_word((char *[]){*word, NULL}, " -show --showme -lptcube ")) {
            ptc_command_line_add(line, "%s", *word);
        }
    }
    ptc_command_line_add(line, "-fPIC");
    ptc_command_line_add(line, "-idirafter%s", PTC_SIMGRID_INCLUDE);
    return linking ? add_linking(line, folder, arguments, error) : PTC_OK;
}

static ptc_status compile(const struct language *language, char **arguments, ptc_command_line *line,
                          ptc_error *error) {
    PTC_TRY(build_command(language, arguments, line, error));
    if (find_word(arguments, " -show --showme ") || line->incomplete) {
        return ptc_command_line_print(line, error);
    }
    execvp(line->words[0], line->words);
    return PTC_FAIL(error, PTC_ERR_INPUT,
                    "cannot start '%.500s': %s; install it, or name a compiler in %s",
                    line->words[0], strerror(errno), language->variable);
}

int ptc_compiler_main(ptc_language language, int argc, char **argv) {
    const ptc_usage usage = {.name = languages[language].command,
                             .operands = "[COMPILER'S ARGUMENT...]",
                             .doc = "Compile and link as mpicc and mpicxx do, for ptcube run "
                                    "--simulate. The program may use MPI or ptcube's C API.\v"
                                    "PTCUBE_CC and PTCUBE_CXX name other compilers than cc and "
                                    "c++. With -show, the command is only printed.\n\nExample:\n"
                                    "  ptcube cc -O2 fft.c -o fft -lm\n  ptcube run --simulate "
                                    "--machine pt:8x8 --guest cube:9 -- ./fft",
                             .min_operands = 1};
    ptc_error error;
    if (argc == 1 || (argc == 2 && find_word(argv + 1, " --help -h "))) {
        ptc_operands operands;
        return ptc_conclude(
            usage.name, ptc_options_parse(&usage, NULL, 0, argc, argv, &operands, &error), &error);
    }
    ptc_command_line line = {0};
    ptc_status status = compile(&languages[language], argv + 1, &line, &error);
    ptc_command_line_release(&line);
    return ptc_conclude(usage.name, status, &error);
}
