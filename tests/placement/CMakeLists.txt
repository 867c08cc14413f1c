ptcube_add_test(placement_synthetic SOURCES synthetic.c USES ptc_runtime)
# Its tables leave out the fields that a row has no use for.
target_compile_options(test_placement_synthetic PRIVATE -Wno-missing-field-initializers)
ptcube_add_test(placement_live SOURCES live.c USES ptc_runtime RANKS 5)
