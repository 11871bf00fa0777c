# PCELL_MPI
# Looks for MPI, and for the StarPU-MPI of the StarPU that was found. Describes them in
# pcell_mpi_summary. MPI_CFLAGS and MPI_LIBS name an MPI that pkg-config does not know as mpi-c.
AC_DEFUN([PCELL_MPI], [
  AC_ARG_WITH([mpi],
    [AS_HELP_STRING([--with-mpi], [insist on libpointcell-mpi and pointcell-mpi (default: if found)])],
    [], [with_mpi=check])
  pcell_have_mpi=no
  AS_IF([test "$with_mpi" != no], [
    PKG_CHECK_MODULES([MPI], [mpi-c], [
      PKG_CHECK_MODULES([STARPUMPI], [starpumpi-${starpu_module@%:@starpu-}],
                        [pcell_have_mpi=yes], [:])], [:])])

  AS_IF([test "$pcell_have_mpi" = yes], [
    pcell_mpi_summary=yes
    AC_SUBST([MPI_PUBLIC_CFLAGS], [$MPI_CFLAGS])
    PCELL_AS_SYSTEM_HEADERS([MPI_CFLAGS])
    PCELL_AS_SYSTEM_HEADERS([STARPUMPI_CFLAGS])
  ], [
    AS_CASE([$with_mpi], [no|check], [],
            [AC_MSG_ERROR([found no MPI with StarPU-MPI: install libopenmpi-dev, or see docs/cluster.md])])
    pcell_mpi_summary="no (install libopenmpi-dev, or see docs/cluster.md)"])
  AM_CONDITIONAL([HAVE_MPI], [test "$pcell_have_mpi" = yes])
])
