ptcube_add_script_test(cluster_sweep_resuming resuming.sh)
ptcube_add_script_test(cluster_sweep sweep.sh MPI)

# NetPIPE was built without the sanitizers, and cannot load a library that has them.
if(TARGET ptcube_preload AND NOT PTCUBE_SANITIZE)
  ptcube_add_script_test(cluster_hosts ../../scripts/check-hosts MPI)
  set_tests_properties(cluster_hosts PROPERTIES SKIP_RETURN_CODE 77)
endif()
