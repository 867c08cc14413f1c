ptcube_add_script_test(cluster_sweep_resuming resuming.sh)
ptcube_add_script_test(cluster_sweep sweep.sh MPI)
ptcube_add_script_test(cluster_hosts ../../scripts/check-hosts MPI)
set_tests_properties(cluster_hosts PROPERTIES SKIP_RETURN_CODE 77)
