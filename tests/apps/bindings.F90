! The same calls through each of the three Fortran bindings: -DHEADER, -DMODULE, or neither.
program bindings
#if defined(HEADER)
    implicit none
    include 'mpif.h'
    integer :: request
#elif defined(MODULE)
    use mpi
    implicit none
    integer :: request
#else
    use mpi_f08
    implicit none
    type(MPI_Request) :: request
#endif
    integer :: rank, code, i
    double precision :: mine(100), theirs(100), blocks(100)

    call MPI_Init(code)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
    mine = rank
    call MPI_Irecv(theirs, 100, MPI_DOUBLE_PRECISION, mod(rank + 3, 4), 0, MPI_COMM_WORLD, request, code)
    call MPI_Send(mine, 100, MPI_DOUBLE_PRECISION, mod(rank + 1, 4), 0, MPI_COMM_WORLD, code)
    call MPI_Wait(request, MPI_STATUS_IGNORE, code)
    call MPI_Alltoall(mine, 25, MPI_DOUBLE_PRECISION, blocks, 25, MPI_DOUBLE_PRECISION, MPI_COMM_WORLD, code)
    do i = 1, 2
        call MPI_Allreduce(MPI_IN_PLACE, mine, 100, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, code)
    end do
    if (rank == 0) print '(i0, 1x, i0, 1x, i0)', nint(theirs(1)), nint(blocks(100)), nint(mine(100))
    call MPI_Finalize(code)
end program
