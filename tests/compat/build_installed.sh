#!/bin/sh
# Builds against the installed library, with nothing but what pkg-config names, and runs the result.
# Usage: build_installed.sh SOURCE_FOLDER
set -eu

examples=$1/examples
flags=$(pkg-config --cflags --libs pointcell-cv)
libraries=$(pkg-config --variable=libdir pointcell-cv)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for example in cv_points pairwise_matcher; do
    # shellcheck disable=SC2086 # Each holds several words.
    ${CC:-cc} ${CFLAGS:-} -o "$scratch/$example" "$examples/$example.c" $flags
    LD_LIBRARY_PATH=$libraries "$scratch/$example"
done
