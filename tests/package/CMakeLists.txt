# These look at the build tree. scripts/check-package tries the installed package.
ptcube_add_script_test(package_symbols symbols.sh
                       ARGS ${CMAKE_NM} $<TARGET_FILE:ptcube> $<TARGET_FILE:ptcube_static>)
ptcube_add_script_test(package_completion completion.sh)
ptcube_add_script_test(package_man_pages man_pages.sh ARGS ${man_folder})
