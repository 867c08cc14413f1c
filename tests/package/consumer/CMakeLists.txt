# A user's project, for scripts/check-package. With PTCUBE_GIT_URL it fetches ptcube from there.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)

if(PTCUBE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(ptcube GIT_REPOSITORY ${PTCUBE_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(ptcube)
else()
  find_package(ptcube 0.1 REQUIRED)
endif()

add_executable(shared ${EXAMPLE})
target_link_libraries(shared PRIVATE ptcube::ptcube)
add_executable(static ${EXAMPLE})
target_link_libraries(static PRIVATE ptcube::static)
