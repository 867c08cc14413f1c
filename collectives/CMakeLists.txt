ptcube_add_layer(collectives USES ptc_runtime)

if(PTCUBE_HIGHWAY)
  target_sources(ptc_collectives PRIVATE sort/vqsort.cc)
  # Without exceptions it needs nothing of the C++ library, so C programs link it as they are.
  set_property(SOURCE sort/vqsort.cc DIRECTORY . ${PROJECT_SOURCE_DIR}
               PROPERTY COMPILE_OPTIONS -fno-exceptions)
  target_compile_definitions(ptc_collectives PRIVATE PTC_HAVE_HIGHWAY)
  target_link_libraries(ptc_collectives PRIVATE PkgConfig::HIGHWAY)
endif()
