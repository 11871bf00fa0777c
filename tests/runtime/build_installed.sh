#!/bin/sh
# Builds some examples outside the tree, with only what pkg-config names, and runs them.
# Usage: build_installed.sh SOURCE_FOLDER
# shellcheck disable=SC2086 # Variables of flags hold several words.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1"/examples/codelet*.c "$1"/examples/cluster.c "$1"/examples/own_starpu.c "$scratch"
local_mpirun=$(realpath "$1/scripts/local-mpirun")
cd "$scratch"

export XDG_CACHE_HOME="$scratch" STARPU_HOME="$scratch" STARPU_SILENT=1

variable() {
    pkg-config --variable="$1" pointcell
}

# build MODULE FILE...
build() {
    module=$1
    shift
    flags=$(pkg-config --cflags --libs "$module")
    run_paths=$(pkg-config --libs-only-L "$module" | sed 's/-L/-Wl,-rpath,/g')
    ${CC:-cc} ${CFLAGS:-} -o program "$@" $flags $run_paths
}

build_and_run() {
    build "$@"
    ./program
}

build_and_run pointcell codelet.c
build_and_run pointcell-starpu own_starpu.c

if [ -f "$(variable pcfiledir)/pointcell-mpi.pc" ] && command -v mpirun >/dev/null; then
    build pointcell-mpi cluster.c
    "$local_mpirun" -n 2 ./program
else
    echo "skipped: cluster.c, since there is no MPI"
fi

if [ "$(variable instruction_sets)" = generic ]; then
    echo "skipped: codelet_simd.c, since this build has one instruction set"
    exit
fi
for isa in $(variable instruction_sets); do
    flags="$(pkg-config --cflags pointcell) $(variable "${isa}_cflags")"
    ${CC:-cc} ${CFLAGS:-} -c codelet_lanes.c -o "$isa.o" $flags
done
build_and_run pointcell codelet_simd.c generic.o avx2.o avx512.o
