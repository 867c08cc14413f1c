! One program for the three bindings: -DWITH_F08, -DWITH_MODULE, or neither for mpif.h.
#ifdef WITH_F08
#define HANDLE(kind) type(kind)
#define SOURCE_OF(status) status%MPI_SOURCE
#else
#define HANDLE(kind) integer
#define SOURCE_OF(status) status(MPI_SOURCE)
#endif
program ring
#if defined(WITH_F08)
  use mpi_f08
  implicit none
  type(MPI_Status) :: status
#elif defined(WITH_MODULE)
  use mpi
  implicit none
  integer :: status(MPI_STATUS_SIZE)
#else
  implicit none
  include 'mpif.h'
  integer :: status(MPI_STATUS_SIZE)
#endif
  integer :: rank, ranks, left, right, code
  double precision :: started

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  left = modulo(rank - 1, ranks)
  right = modulo(rank + 1, ranks)
  started = MPI_Wtime()
  call requests_and_probes()
  call collectives()
  call communicators()
  if (rank == 0) print '(a, i0)', 'passed on ', ranks
  if (rank == 0 .and. MPI_Wtime() - started > 1000) print '(a)', 'MPI_Wtime is virtual'
  call MPI_Finalize(code)

contains

  subroutine require(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    print *, 'failed: ', what
    call MPI_Abort(MPI_COMM_WORLD, 1, code)
  end subroutine

  subroutine requests_and_probes()
    HANDLE(MPI_Request) :: requests(2)
    HANDLE(MPI_Message) :: message
    integer, asynchronous :: sent(1), got(1)
    integer :: round, which, items

    call MPI_Recv_init(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), code)
    do round = 1, 2
      sent = rank + round
      call MPI_Start(requests(1), code)
      call MPI_Isend(sent, 1, MPI_INTEGER, right, 0, MPI_COMM_WORLD, requests(2), code)
      call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, code)
      call require(got(1) == left + round .and. requests(2) == MPI_REQUEST_NULL, 'waitall')
    end do
    call MPI_Request_free(requests(1), code)

    call MPI_Issend(sent, 1, MPI_INTEGER, right, 1, MPI_COMM_WORLD, requests(2), code)
    call MPI_Mprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, message, status, code)
    call MPI_Get_count(status, MPI_INTEGER, items, code)
    call require(SOURCE_OF(status) == left .and. items == 1, 'mprobe')
    call MPI_Mrecv(got, 1, MPI_INTEGER, message, MPI_STATUS_IGNORE, code)
    call MPI_Waitany(2, requests, which, status, code)
    call require(which == FIRST_INDEX + 1 .and. message == MPI_MESSAGE_NULL, 'waitany')
  end subroutine

  subroutine collectives()
    double precision :: total(1)
    integer :: everyone(ranks), i

    total = rank
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, code)
    call require(nint(total(1)) == ranks * (ranks - 1) / 2, 'allreduce in place')
    everyone(rank + 1) = rank
    call MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, everyone, [(1, i = 1, ranks)], &
                        [(i - 1, i = 1, ranks)], MPI_INTEGER, MPI_COMM_WORLD, code)
    call require(all(everyone == [(i - 1, i = 1, ranks)]), 'allgatherv in place')
  end subroutine

  subroutine communicators()
    HANDLE(MPI_Comm) :: copy, circle
    integer(MPI_ADDRESS_KIND) :: value
    integer :: key, around(2)
    logical :: found

    call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, value, found, code)
    call require(found .and. value >= 32767, 'tag bound')
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, value, code)
    call MPI_Comm_set_attr(MPI_COMM_WORLD, key, 12_MPI_ADDRESS_KIND, code)
    call MPI_Comm_dup(MPI_COMM_WORLD, copy, code)
    call MPI_Comm_get_attr(copy, key, value, found, code)
    call require(found .and. value == 12, 'copied attribute')
    call MPI_Cart_create(copy, 1, [ranks], [.true.], .false., circle, code)
    call MPI_Neighbor_allgather([rank], 1, MPI_INTEGER, around, 1, MPI_INTEGER, circle, code)
    call require(all(around == [left, right]), 'neighbours')
    call MPI_Comm_free(circle, code)
    call MPI_Comm_free(copy, code)
  end subroutine
end program
