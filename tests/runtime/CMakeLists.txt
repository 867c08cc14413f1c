ptcube_add_test(runtime_traffic SOURCES traffic.c fixture.c USES ptc_runtime RANKS 40)
ptcube_add_test(runtime_semantics SOURCES semantics.c fixture.c USES ptc_runtime RANKS 11)
ptcube_add_test(runtime_limits SOURCES limits.c fixture.c USES ptc_runtime RANKS 2)

add_test(NAME example
         COMMAND ${PROJECT_SOURCE_DIR}/tests/support/launch 40 $<TARGET_FILE:dimension_exchange>)
ptcube_mark_mpi_test(example)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "32 vertex numbers add up to 496")
