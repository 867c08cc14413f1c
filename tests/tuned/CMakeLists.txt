add_library(ptc_tuned_fixtures STATIC tuned_fixtures.c)
target_include_directories(ptc_tuned_fixtures PUBLIC ../embed)
target_link_libraries(ptc_tuned_fixtures PUBLIC ptc_embed_fixtures)

foreach(name search targets bounds diagonal mappings)
  ptcube_add_test(tuned_${name} SOURCES test_${name}.c USES ptc_tuned_fixtures)
endforeach()
ptcube_add_script_test(tuned_scotch scotch.sh)
