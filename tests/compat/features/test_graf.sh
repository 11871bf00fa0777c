#!/bin/sh
# Runs the example, which checks its own answer, on the descriptors of two real pictures.

folder=$POINTCELL_DATA/descriptors/graf
if [ ! -d "$folder" ]; then
    echo "skipped: descriptors/graf, since POINTCELL_DATA does not hold it"
    exit 0
fi
exec examples/cv_homography "$folder"
