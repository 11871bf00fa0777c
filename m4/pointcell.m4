# PCELL_AS_SYSTEM_HEADERS(VARIABLE)
# Turns each -I in VARIABLE into -isystem.
AC_DEFUN([PCELL_AS_SYSTEM_HEADERS], [$1=`echo " $$1" | sed 's/ -I/ -isystem /g'`])

# PCELL_INSTRUCTION_SETS
# Finds out whether the kernels can also be compiled for AVX2 and AVX-512. Only the kernels get
# these flags, and the library chooses among them at run time.
AC_DEFUN([PCELL_INSTRUCTION_SETS], [
  AC_SUBST([AVX2_CFLAGS], ["-mavx2 -mbmi -mbmi2 -mpopcnt"])
  AC_SUBST([AVX512_CFLAGS], ["$AVX2_CFLAGS -mavx512f -mavx512dq -mavx512bw -mavx512vl"])

  AC_MSG_CHECKING([whether $CC compiles for AVX2 and AVX-512])
  pcell_saved_cflags=$CFLAGS
  CFLAGS="$CFLAGS $AVX512_CFLAGS"
  AC_COMPILE_IFELSE(
    [AC_LANG_PROGRAM([[#include <immintrin.h>
                       #ifndef __x86_64__
                       #error not x86-64
                       #endif]],
                     [[return _mm512_movepi32_mask(_mm512_setzero_si512());]])],
    [pcell_have_avx=yes], [pcell_have_avx=no])
  CFLAGS=$pcell_saved_cflags
  AC_MSG_RESULT([$pcell_have_avx])

  pcell_instruction_sets=generic
  AS_IF([test "$pcell_have_avx" = yes], [
    pcell_instruction_sets="generic avx2 avx512"
    AC_DEFINE([HAVE_AVX_KERNELS], [1], [Define if kernels are built for AVX2 and AVX-512.])])
  AC_SUBST([INSTRUCTION_SETS], [$pcell_instruction_sets])
  AM_CONDITIONAL([HAVE_AVX_KERNELS], [test "$pcell_have_avx" = yes])
])

# PCELL_STARPU
# Finds StarPU 1.4 or 1.3, and describes it in pcell_starpu_summary.
AC_DEFUN([PCELL_STARPU], [
  AC_REQUIRE([PKG_PROG_PKG_CONFIG])
  AC_ARG_WITH([starpu], [AS_HELP_STRING([--with-starpu=PREFIX], [use the StarPU installed there])])
  AS_IF([test -n "$with_starpu"], [
    pcell_modules=$with_starpu/lib/pkgconfig
    AS_IF([test -f "$pcell_modules/starpu-1.4.pc"], [starpu_module=starpu-1.4],
          [test -f "$pcell_modules/starpu-1.3.pc"], [starpu_module=starpu-1.3],
          [AC_MSG_ERROR([$pcell_modules describes no StarPU 1.3 or 1.4])])
    export PKG_CONFIG_PATH="$pcell_modules${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"
  ], [
    PKG_CHECK_EXISTS([starpu-1.4], [starpu_module=starpu-1.4], [starpu_module=starpu-1.3])
  ])
  PKG_CHECK_MODULES([STARPU], [$starpu_module])
  AC_SUBST([STARPU_MODULE], [$starpu_module])

  pcell_starpu_version=`$PKG_CONFIG --modversion $starpu_module`
  pcell_starpu_summary="$pcell_starpu_version in `$PKG_CONFIG --variable=prefix $starpu_module`"
])
