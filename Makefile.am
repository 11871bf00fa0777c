ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -include config.h -I$(srcdir) -I$(srcdir)/include -I$(srcdir)/compat/include
WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes $(WERROR)
# GCC 12 can rewrite a loop's addresses as offsets from NULL, and then drop the whole function.
SAFETY_CFLAGS = -fno-delete-null-pointer-checks
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(FLOAT_CFLAGS) $(SAFETY_CFLAGS) $(WARNINGS)

pkginclude_HEADERS = \
	include/pointcell/batch.h \
	include/pointcell/checker.h \
	include/pointcell/cluster.h \
	include/pointcell/compile.h \
	include/pointcell/dispatch.h \
	include/pointcell/features.h \
	include/pointcell/files.h \
	include/pointcell/geometry.h \
	include/pointcell/gpu.h \
	include/pointcell/graph.h \
	include/pointcell/map.h \
	include/pointcell/match.h \
	include/pointcell/memory.h \
	include/pointcell/photogeometric.h \
	include/pointcell/pointcell.h \
	include/pointcell/points.h \
	include/pointcell/progress.h \
	include/pointcell/registration.h \
	include/pointcell/search.h \
	include/pointcell/simd.h \
	include/pointcell/starpu.h \
	include/pointcell/status.h \
	include/pointcell/vectors.h \
	include/pointcell/workers.h

simdincludedir = $(pkgincludedir)/simd
simdinclude_HEADERS = \
	include/pointcell/simd/avx2.h \
	include/pointcell/simd/avx512.h \
	include/pointcell/simd/generic.h \
	include/pointcell/simd/lane_masks.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/pointcell.pc packaging/pointcell-starpu.pc

# Each folder's fragment adds to these.
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES = libinternal.la
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = abi python scripts

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

# The whole library with its hidden symbols, which tests can link to.
libinternal_la_SOURCES =
libinternal_la_LIBADD = -lm

lib_LTLIBRARIES = libpointcell.la
libpointcell_la_SOURCES =
libpointcell_la_LIBADD = libinternal.la
# StarPU's threads run our code, so dlclose() must not unmap it.
libpointcell_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete

include support/local.am
include runtime/local.am
include runtime/cuda.am
include runtime/mpi/local.am
include kernels/local.am
include kernels/lanes.am
include compiler/local.am
include codelets/local.am
include host/local.am
include formats/local.am
include commands/local.am
include batch/local.am
include compat/local.am
include cli/local.am
include examples/local.am
include bench/local.am
include bundle/local.am
include packaging/local.am
include tests/local.am
