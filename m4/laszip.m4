# PCELL_LASZIP
# Looks for LASzip 3, which reads and writes LAZ, and describes it in pcell_laszip_summary.
AC_DEFUN([PCELL_LASZIP], [
  AC_ARG_WITH([laszip],
    [AS_HELP_STRING([--with-laszip@<:@=PREFIX@:>@], [insist on LAZ, through LASzip (default: if found)])],
    [], [with_laszip=check])
  LASZIP_CFLAGS=
  LASZIP_LIBS=-llaszip
  AS_CASE([$with_laszip], [yes|no|check], [], [
    LASZIP_CFLAGS="-isystem $with_laszip/include"
    LASZIP_LIBS="-L$with_laszip/lib -llaszip"])

  pcell_have_laszip=no
  AS_IF([test "$with_laszip" != no], [
    AC_MSG_CHECKING([for LASzip])
    pcell_saved_cppflags=$CPPFLAGS
    pcell_saved_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $LASZIP_CFLAGS"
    LIBS="$LASZIP_LIBS $LIBS"
    AC_LINK_IFELSE(
      [AC_LANG_PROGRAM([[#include <laszip/laszip_api.h>]],
                       [[return laszip_request_native_extension(0, 1);]])],
      [pcell_have_laszip=yes])
    CPPFLAGS=$pcell_saved_cppflags
    LIBS=$pcell_saved_libs
    AC_MSG_RESULT([$pcell_have_laszip])])

  AS_IF([test "$pcell_have_laszip" = yes], [
    pcell_laszip_summary=yes
    AS_IF([test -n "$LASZIP_CFLAGS"], [
      pcell_laszip_summary="yes, in $with_laszip"
      # Libtool does not pass a run path on from a convenience library.
      LIBS="$LIBS -Wl,-rpath,$with_laszip/lib"])
    AC_DEFINE([HAVE_LASZIP], [1], [Define if LAZ is read and written.])
  ], [
    AS_CASE([$with_laszip], [no|check], [],
            [AC_MSG_ERROR([found no LASzip 3: install liblaszip-dev, or give its prefix])])
    pcell_laszip_summary="no (install liblaszip-dev, or see docs/las.md)"
    LASZIP_LIBS=])
  AC_SUBST([LASZIP_CFLAGS])
  AC_SUBST([LASZIP_LIBS])
  AM_CONDITIONAL([HAVE_LASZIP], [test "$pcell_have_laszip" = yes])
])
