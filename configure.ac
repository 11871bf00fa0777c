AC_PREREQ([2.69])
AC_INIT([pointcell], [0.1.0])
AC_CONFIG_SRCDIR([include/pointcell/pointcell.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
LT_INIT([disable-static])

AC_OPENMP
AS_IF([test -z "$OPENMP_CFLAGS"],
      [AC_MSG_WARN([no OpenMP: cores beyond StarPU's limit on CPU workers will stay idle])])

AC_SEARCH_LIBS([dlsym], [dl])

PCELL_STARPU
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.1])
PKG_CHECK_MODULES([OPENCL], [OpenCL])
PKG_CHECK_MODULES([LZF], [liblzf])
PKG_CHECK_MODULES([PNG], [libpng >= 1.6.23])
PKG_CHECK_MODULES([JANSSON], [jansson])
PCELL_LASZIP
PCELL_MPI
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
# Only the tests use OpenCV, to compare with.
AC_CHECK_LIB([opencv_core], [cvRandArr], [have_opencv=yes], [have_opencv=no])
AM_CONDITIONAL([HAVE_OPENCV], [test "$have_opencv" = yes])

# Our warnings are not meant for other people's headers.
PCELL_AS_SYSTEM_HEADERS([STARPU_CFLAGS])
PCELL_AS_SYSTEM_HEADERS([LZF_CFLAGS])
PCELL_AS_SYSTEM_HEADERS([PNG_CFLAGS])

# Results have the same bits everywhere only if the compiler never fuses a multiply and an add.
AC_SUBST([FLOAT_CFLAGS], ["-ffp-contract=off -fno-math-errno"])

PCELL_INSTRUCTION_SETS
PCELL_CUDA

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [
  AC_SUBST([WERROR], [-Werror])
  AC_SUBST([NVCC_WERROR], ["--Werror all-warnings"])])

AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_CONFIG_FILES([
  Makefile
  packaging/pointcell.pc
  packaging/pointcell-config-version.cmake
  packaging/pointcell-cv.pc
  packaging/pointcell-mpi.pc
  packaging/pointcell-starpu.pc])
AC_OUTPUT

AC_MSG_NOTICE([pointcell $PACKAGE_VERSION
  StarPU:            $pcell_starpu_summary
  CPU back end:      yes ($pcell_instruction_sets)
  OpenCL back end:   yes (drivers are found at run time)
  CUDA back end:     $pcell_cuda_summary
  LAZ (LASzip):      $pcell_laszip_summary
  Clusters (MPI):    $pcell_mpi_summary
  Tests (Check):     $have_check])
