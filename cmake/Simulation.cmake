# The sources once more, for SimGrid: the benchmark as a module, and what `ptcube cc` links into
# users' programs.
option(PTCUBE_SIMULATION "Also build for SimGrid, where that is installed" ON)
find_program(SMPIRUN_EXECUTABLE smpirun)
get_filename_component(simgrid_prefix "${SMPIRUN_EXECUTABLE}/../.." ABSOLUTE)
find_path(SIMGRID_INCLUDE_DIR smpi/mpi.h HINTS ${simgrid_prefix}/include)
find_library(SIMGRID_LIBRARY simgrid HINTS ${simgrid_prefix}/lib)
get_filename_component(simgrid_libdir "${SIMGRID_LIBRARY}" DIRECTORY)
find_program(SMPIMAIN_EXECUTABLE smpimain HINTS ${simgrid_libdir}/simgrid)

set(precision precision/timing)
if(SIMGRID_INCLUDE_DIR)
  file(STRINGS ${SIMGRID_INCLUDE_DIR}/simgrid/version.h version REGEX "define SIMGRID_VERSION_M")
  string(REGEX REPLACE "[^0-9]*([0-9]+)[^0-9]+([0-9]+).*" "\\1.\\2" version "${version}")
  if(version VERSION_LESS 3.34)
    set(precision surf/precision)
  endif()
endif()

# ptcube finds the module from its own place, so an installation can be moved.
set(module_folder ${CMAKE_INSTALL_LIBDIR}/ptcube)
file(RELATIVE_PATH module_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/ptcube)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/cli/launch/simulator.c
                    ${PROJECT_SOURCE_DIR}/cli/launch/compiler.c TARGET_DIRECTORY ptc_cli
             PROPERTY COMPILE_DEFINITIONS PTC_SMPIMAIN="${SMPIMAIN_EXECUTABLE}"
                      PTC_SIMULATION_FOLDER="${module_from_bin}"
                      PTC_SIMGRID_PRECISION="${precision}" PTC_SIMGRID_INCLUDE="${SIMGRID_INCLUDE_DIR}")

# See cli/main.c.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(compiler ptcube-cc ptcube-c++)
  file(CREATE_LINK ptcube ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${compiler} SYMBOLIC)
  install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${compiler} TYPE BIN)
endforeach()

# The sanitizers cannot follow SimGrid from one rank's stack to another's.
if(NOT PTCUBE_SIMULATION OR PTCUBE_SANITIZE)
  return()
endif()
if(NOT SMPIMAIN_EXECUTABLE OR NOT SIMGRID_INCLUDE_DIR OR NOT SIMGRID_LIBRARY)
  message(STATUS "SimGrid is not installed, so --simulate and `ptcube cc` are left out")
  return()
endif()

# Gives `twin` what the originals are made of, but for MPI and the layers that were compiled with it.
function(ptcube_copy_for_simulation twin)
  # clang-tidy checks each file once, as it is built for real ranks where it is.
  set_target_properties(${twin} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_library(${twin}_own OBJECT)
  target_sources(${twin} PRIVATE $<TARGET_OBJECTS:${twin}_own>)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET ${twin}_own PROPERTY ${property} $<TARGET_PROPERTY:${twin},${property}>)
  endforeach()
  foreach(original IN LISTS ARGN)
    get_target_property(folder ${original} SOURCE_DIR)
    get_target_property(sources ${original} SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/$]")
    list(FILTER sources EXCLUDE REGEX "/real/[^/]+$")
    file(GLOB own_sources CONFIGURE_DEPENDS ${folder}/simgrid/*.c ${folder}/*/simgrid/*.c)
    target_sources(${twin} PRIVATE ${sources})
    target_sources(${twin}_own PRIVATE ${own_sources})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_LIBRARIES)
      get_property(values TARGET ${original} PROPERTY ${property})
      list(REMOVE_ITEM values MPI::MPI_C ptc_runtime ptc_collectives ptc_bench)
      list(TRANSFORM values REPLACE "/real/include$" "/simgrid/include")
      set_property(TARGET ${twin} APPEND PROPERTY ${property} ${values})
      set_property(TARGET ${twin} APPEND PROPERTY INTERFACE_${property} ${values})
    endforeach()
  endforeach()
endfunction()

# The layers that use MPI, for the one whose mpi.h is in `folder`. The others serve as they are.
function(ptcube_add_simulated_layers name folder)
  add_library(${name} STATIC)
  ptcube_copy_for_simulation(${name} ptc_runtime ptc_collectives)
  target_compile_options(${name} PUBLIC -ffunction-sections -fno-lto)
  target_include_directories(${name} SYSTEM PUBLIC ${folder} ${SIMGRID_INCLUDE_DIR})
endfunction()

# The benchmark's mpi variant times SimGrid's own MPI.
ptcube_add_simulated_layers(ptc_on_smpi ${PROJECT_SOURCE_DIR}/bench/run/simgrid/include)
add_library(ptcube-bench-simulated MODULE)
ptcube_copy_for_simulation(ptcube-bench-simulated ptc_bench ptcube-bench)
target_link_libraries(ptcube-bench-simulated PRIVATE ptc_on_smpi ${SIMGRID_LIBRARY})
target_link_options(ptcube-bench-simulated PRIVATE LINKER:-z,defs LINKER:-Bsymbolic)
set_target_properties(ptcube-bench-simulated PROPERTIES
  PREFIX ""
  C_VISIBILITY_PRESET default # SimGrid looks up main
  INSTALL_RPATH_USE_LINK_PATH ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})
install(TARGETS ptcube-bench-simulated LIBRARY DESTINATION ${module_folder})

# What `ptcube cc` uses is gathered in one folder.
set(kit ${PROJECT_BINARY_DIR}/${module_folder}/simgrid)
install(DIRECTORY ${kit} DESTINATION ${module_folder})
set(backend ${PROJECT_SOURCE_DIR}/interpose/abi/simgrid)
foreach(header mpi.h mpi-ext.h)
  configure_file(${backend}/own_mpi/include/${header} ${kit}/include/${header} COPYONLY)
endforeach()
file(GLOB tables ${backend}/own_mpi/*.def ${backend}/own_mpi/prototypes.in)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
execute_process(COMMAND ${CMAKE_C_COMPILER} -E -P -I${backend} -x c ${backend}/own_mpi/prototypes.in
                OUTPUT_VARIABLE prototypes)
file(CONFIGURE OUTPUT ${kit}/include/mpi_prototypes.h CONTENT "${prototypes}")
ptcube_add_simulated_layers(ptc_simulated ${kit}/include)
foreach(folder IN LISTS public_include_folders)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/ptcube/*.h)
  foreach(header IN LISTS headers)
    configure_file(${folder}/${header} ${kit}/include/${header} COPYONLY)
  endforeach()
endforeach()

add_library(ptc_simulated_api STATIC ${backend}/api_user.c)
target_link_libraries(ptc_simulated_api PRIVATE ptc_simulated)
set_target_properties(ptc_simulated_api PROPERTIES
  PREFIX "" OUTPUT_NAME api ARCHIVE_OUTPUT_DIRECTORY ${kit})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS interpose/*.c)
list(FILTER sources EXCLUDE REGEX "/interpose/(abi/(preload|open_mpi|mpich)/|.*/api_user.c)")
add_library(ptc_simulated_interposer OBJECT ${sources})
target_link_libraries(ptc_simulated_interposer PRIVATE ptc_simulated ptc_frontend ptc_recordings)
target_include_directories(ptc_simulated_interposer PRIVATE interpose ${backend} ${backend}/include)
target_compile_options(ptc_simulated_interposer PRIVATE -fexceptions)
# Each rank has a copy of this code.
foreach(target ptc_simulated_interposer ptc_simulated)
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>)
endforeach()
# The way from the program to the stopwatch and back counts as its computation, so it must be quick.
set(timed describe/computation.c describe/layer.c describe/program_clock.c describe/stopwatch.c
          hooks/clocks.c abi/simgrid/own_time.c)
list(TRANSFORM timed PREPEND interpose/)
set_property(SOURCE ${timed} PROPERTY COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O2>)
# A rank has one thread in MPI and a copy of these variables, and thousands of blocks of
# thread-local storage are slow to load.
target_compile_definitions(ptc_simulated_interposer PRIVATE _Thread_local=)
execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" -x c /dev/null ERROR_VARIABLE link_command)
string(REGEX MATCH "-dynamic-linker\"? \"?([^ \"]+)" ignored "${link_command}")
set_property(SOURCE ${backend}/executable.c PROPERTY COMPILE_DEFINITIONS PTC_LOADER="${CMAKE_MATCH_1}")

# The program's calls of these go to interpose/abi/simgrid, and ptcube's own to the C library.
file(GLOB hook_sources interpose/hooks/*.c ${backend}/*.c)
set(wrapped "")
foreach(source IN LISTS hook_sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(STRINGS ${source} rows REGEX "^(WRAP|[A-Z_]*HOOK)\\(")
  list(TRANSFORM rows REPLACE "^[A-Z_]+\\([^,]*, ([A-Za-z0-9_]+).*" "\\1")
  list(APPEND wrapped ${rows})
endforeach()
list(APPEND wrapped optind optarg)
list(TRANSFORM wrapped REPLACE ".+" "--redefine-sym=\\0=__real_\\0" OUTPUT_VARIABLE renamings)
list(APPEND wrapped ptc_runtime_create ptc_runtime_destroy)

# One object, in which calls of MPI lead to SimGrid as in the preloaded library (see
# interpose/abi/pmpi.c), and only MPI's names and the API are visible.
add_custom_command(OUTPUT ${kit}/interposer.o common_names.txt
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fPIC ${machine_code_only} -o interposer.all
          -Wl,@${PROJECT_BINARY_DIR}/interpose/wraps.txt -Wl,--force-group-allocation,--unique=.text
          $<TARGET_OBJECTS:ptc_simulated_interposer>
          -Wl,--whole-archive $<TARGET_FILE:ptc_simulated> -Wl,--no-whole-archive
  COMMAND ${CMAKE_NM} -Pu interposer.all
          | sed -nE "s/^(ptc_[^ ]+) .*/\\1 common_\\1/p" > common_names.txt
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --strip-debug ${renamings}
          --redefine-syms=common_names.txt interposer.all interposer.part
  # The linker would keep every call that SimGrid's library has too, unless its name is hidden.
  COMMAND ${CMAKE_NM} -Pg interposer.part
          | sed -nE "s/^(P?MPI_[^ ]+) [TW] .*/.hidden \\1/p" > mpi_names.s
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -Wa,--noexecstack -Wl,--unique=.text
          -o ${kit}/interposer.o interposer.part mpi_names.s
  DEPENDS ptc_simulated_interposer $<TARGET_OBJECTS:ptc_simulated_interposer> ptc_simulated
  COMMENT "Merging what ptcube cc links into a program"
  COMMAND_EXPAND_LISTS VERBATIM)

# The layers without MPI keep nothing of a rank's, so they are a library that is loaded once. Their
# symbols are hidden, and a program may use the same names, so each gets a second: common_NAME.
set(layers ptc_recordings ptc_ptrec ptc_frontend ptc_algorithms ptc_engine ptc_embed ptc_base)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
set(symbol "^([0-9a-f]+) g +([FO]) ([^[:space:]]+).* (ptc_[^ ]+)$")
add_custom_command(OUTPUT common.o
  COMMAND sed -E "s/(.*) .*/-u \\1/" common_names.txt > common_wanted.txt
  COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fPIC ${machine_code_only} -o common.all
          -Wl,--force-group-allocation @common_wanted.txt ${archives}
  COMMAND ${CMAKE_OBJDUMP} -t common.all
          | sed -nE -e "s/${symbol}/--add-symbol common_\\4=\\3:0x\\1,global,\\2/"
                    -e "s/,F$/,function/p" -e "s/,O$/,object/p" > common_symbols.txt
  COMMAND ${CMAKE_OBJCOPY} @common_symbols.txt common.all common.o
  DEPENDS common_names.txt ${layers}
  COMMENT "Merging what simulated ranks have in common"
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(ptcube-simulated SHARED common.o interpose/abi/private_jansson.c)
target_link_libraries(ptcube-simulated PRIVATE ptc_base ${dependency_files} ${CMAKE_DL_LIBS})
target_link_options(ptcube-simulated PRIVATE LINKER:-z,defs,--as-needed)
set_target_properties(ptcube-simulated PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF LIBRARY_OUTPUT_DIRECTORY ${kit})
add_custom_target(ptcube_simulated_kit ALL DEPENDS ptcube-simulated ptc_simulated_api)

# With every symbol local, C++'s inline variables belong to the rank too. Few segments keep thousands
# of copies within the kernel's limit on mappings.
file(CONFIGURE OUTPUT ${kit}/exports.map CONTENT "{ global: user_main_; local: *; };\n")
list(TRANSFORM wrapped PREPEND "-Wl,--wrap=" OUTPUT_VARIABLE options)
list(APPEND options -Wl,-z,defs,-z,norelro,-z,noseparate-code,--gc-sections,--as-needed
                    -Wl,--entry=ptc_started_alone,--undefined=ptc_loader)
foreach(library IN LISTS SIMGRID_LIBRARY dependency_files CMAKE_DL_LIBS ITEMS pthread)
  get_filename_component(folder ${library} DIRECTORY)
  if(NOT folder)
    list(APPEND options -l${library})
  elseif(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND options "'${library}'")
  else()
    list(APPEND options "'${library}' '-Wl,-rpath,${folder}'")
  endif()
endforeach()
list(JOIN options "\n" options)
file(CONFIGURE OUTPUT ${kit}/link-options.txt CONTENT "${options}\n")
