#!/usr/bin/env bash
# In Fortran a site is the program's line, not the binding's.
# shellcheck source=tests/interpose/common.sh
source "$(dirname "$0")/../interpose/common.sh"
need_feature libdw
need_fortran

cat >sites.f90 <<'END'
program sites
  use halo
  call MPI_Init()
  do i = 1, 2
    call MPI_Barrier(MPI_COMM_WORLD)
    call MPI_Barrier(MPI_COMM_WORLD)
  end do
  call swap()
  call MPI_Finalize()
end
END
cat >halo.f90 <<'END'
module halo
  use mpi_f08
contains
  subroutine swap()
    call MPI_Barrier(MPI_COMM_WORLD)
  end
end
END
mpifort -g halo.f90 sites.f90 -o sites
ptcube record -n 1 -o fortran.ptrec -- ./sites
sites=$(record_list_ops fortran.ptrec | awk '$2 == "collective" { print $7, $8 }' | xargs)
[ "$sites" = 'sites 5 sites 6 sites 5 sites 6 halo::swap 5' ] || fail "the sites are $sites"
