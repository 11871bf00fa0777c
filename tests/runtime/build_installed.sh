#!/bin/sh
# Builds the codelet examples outside the tree, with only what pkg-config names, and runs them.
# Usage: build_installed.sh SOURCE_FOLDER
# shellcheck disable=SC2086 # Variables of flags hold several words.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1"/examples/codelet*.c "$1"/examples/own_starpu.c "$scratch"
cd "$scratch"

export XDG_CACHE_HOME="$scratch" STARPU_HOME="$scratch" STARPU_SILENT=1

variable() {
    pkg-config --variable="$1" pointcell
}

# build_and_run MODULE FILE...
build_and_run() {
    module=$1
    shift
    flags=$(pkg-config --cflags --libs "$module")
    run_paths=$(pkg-config --libs-only-L "$module" | sed 's/-L/-Wl,-rpath,/g')
    ${CC:-cc} ${CFLAGS:-} -o program "$@" $flags $run_paths
    ./program
}

build_and_run pointcell codelet.c
build_and_run pointcell-starpu own_starpu.c

if [ "$(variable instruction_sets)" = generic ]; then
    echo "skipped: codelet_simd.c, since this build has one instruction set"
    exit
fi
for isa in $(variable instruction_sets); do
    flags="$(pkg-config --cflags pointcell) $(variable "${isa}_cflags")"
    ${CC:-cc} ${CFLAGS:-} -c codelet_lanes.c -o "$isa.o" $flags
done
build_and_run pointcell codelet_simd.c generic.o avx2.o avx512.o
