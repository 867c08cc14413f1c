add_library(ptc_embed_fixtures STATIC embed_fixtures.c)
target_link_libraries(ptc_embed_fixtures PUBLIC ptc_test_support)

foreach(name files networks properties edge_lists embeddings faults saved)
  ptcube_add_test(embed_${name} SOURCES test_${name}.c USES ptc_embed_fixtures)
endforeach()
