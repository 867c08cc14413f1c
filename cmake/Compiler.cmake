# Language level, warnings and sanitizers for every target.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the shape of an installation, so programs find each other the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
# Installed programs keep the MPI that they were built with, which on a cluster is seldom in /usr.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Inside a project that has chosen no build type, the timed paths would go unoptimised.
if(NOT PTCUBE_TOP_LEVEL)
  add_compile_options($<$<CONFIG:>:-O2>)
endif()
add_compile_definitions(_GNU_SOURCE PTC_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds would let a seeded search differ from one processor to the next.
add_compile_options(-ffp-contract=off)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>")
if(PTCUBE_WERROR)
  add_compile_options(-Werror)
endif()
if(PTCUBE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # A C++ program's linker would take the file for C++, and mangle its names.
  set(suppressions "SHELL:-D_GNU_SOURCE -x c \"${PROJECT_SOURCE_DIR}/tests/support/leak_suppressions.c\" -x none")
  add_link_options(-fsanitize=address,undefined
                   $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${suppressions}>)
endif()
