# shellcheck shell=bash
# What the project's scripts share: packages, building and Python environments.
# Sourcing it moves to the top of the checkout. JOBS limits the processes that run at once.

set -euo pipefail

# Resolved before the move, so that relative paths mean what the caller meant.
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
POINTCELL_DATA=$(realpath --canonicalize-missing "${POINTCELL_DATA:-$checkout/../shared/data}")
POINTCELL_STARPU=$(realpath --canonicalize-missing "${POINTCELL_STARPU:-$checkout/build/starpu}")
export POINTCELL_DATA POINTCELL_STARPU
cd "$checkout"

JOBS=${JOBS:-$(nproc)}

BUILD_PACKAGES=(
    autoconf automake gcc libc6-dev libtool make pkg-config
    check libhwloc-dev libjansson-dev liblzf-dev libpng-dev libstarpu-dev ocl-icd-opencl-dev
)

announce() {
    echo "== $*" >&2
}

die() {
    echo "$0: $*" >&2
    exit 1
}

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed \
        >/dev/null
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
    if ((EUID == 0)); then
        "${command[@]}"
    elif command -v sudo >/dev/null; then
        sudo "${command[@]}"
    else
        die "there is no sudo: install those packages as root, and try again"
    fi
}

# install_packages [PACKAGE...]: installs whichever of these, and of the build's own, are missing.
install_packages() {
    local wanted=("${BUILD_PACKAGES[@]}" "$@") missing=() package
    if ! command -v dpkg-query >/dev/null; then
        announce "Not Debian or Ubuntu, so assuming the equivalents of: ${wanted[*]}"
        return
    fi
    for package in "${wanted[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    if ((${#missing[@]} > 0)); then
        announce "Installing ${missing[*]}"
        apt_get update >&2
        apt_get install --yes --no-install-recommends "${missing[@]}" >&2
    fi
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    if ! output=$("$@" 2>&1); then
        echo "$output" >&2
        return 1
    fi
}

# apt_offers PACKAGE
apt_offers() {
    [[ $(LC_ALL=C apt-cache policy "$1" 2>/dev/null) =~ Candidate:\ [0-9] ]]
}

# Gets LASzip if it can, and prints the option that makes configure insist on it.
laszip_option() {
    local prefix=$checkout/build/laszip
    local header=$prefix/include/laszip/laszip_api.h
    if apt_offers liblaszip-dev; then
        install_packages liblaszip-dev
        echo --with-laszip
        return
    fi
    if [[ ! -f $header ]] && command -v micromamba >/dev/null; then
        announce "Installing LASzip into build/laszip"
        quietly micromamba create --yes --prefix "$prefix" --channel conda-forge laszip || true
        # This OpenMP comes along unasked, and would be loaded in place of the compiler's.
        rm -f "$prefix"/lib/libgomp.so*
    fi
    if [[ -f $header ]]; then
        echo "--with-laszip=$prefix"
    else
        echo "skipped: installing LASzip, which neither apt nor micromamba offers" >&2
    fi
}

# configure_in FOLDER [OPTION...]: with no options, any earlier configuration will do.
configure_in() {
    local folder=$1 options="${*:2}"
    local record=$folder/configure-options
    if [[ -f $folder/Makefile ]]; then
        [[ -z $options || (-f $record && $(<"$record") == "$options") ]] && return
    fi

    announce "Configuring $folder"
    [[ -f configure && -f Makefile.in ]] || quietly autoreconf --install
    mkdir -p "$folder"
    (cd "$folder" && quietly "$checkout/configure" "${@:2}")
    # Make does not notice that the compiler's flags have changed.
    quietly make -C "$folder" clean
    echo "$options" >"$record"
}

# configure_with_cuda FOLDER: against our own StarPU, which is built first unless it is up to date.
configure_with_cuda() {
    scripts/build-starpu
    configure_in "$1" --enable-werror --with-cuda --with-starpu="$POINTCELL_STARPU"
}

# make_in FOLDER [ARGUMENT...]
make_in() {
    make --silent --no-print-directory --jobs="$JOBS" -C "$@"
}

# build_in FOLDER [TARGET...]
build_in() {
    announce "Building in $1"
    quietly make_in "$@"
}

# make_variable FOLDER NAME: prints a variable of the folder's Makefile.
make_variable() {
    # Remaking a stale Makefile prints commands, which would pass for the value.
    quietly make_in "$1" Makefile
    make_in "$1" --eval="print-variable: ; @echo \$($2)" print-variable
}

# Prints the path of NVIDIA's compiler, or fails.
find_nvcc() {
    PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v nvcc
}

# python_environment FOLDER REQUIREMENT...: makes a virtual environment that holds these packages.
python_environment() {
    local folder=$1 requirements="${*:2}"
    local record=$folder/requirements
    [[ -f $record && $(<"$record") == "$requirements" ]] && return

    announce "Installing $requirements into $folder"
    python3 -m venv "$folder"
    quietly "$folder/bin/pip" install "${@:2}"
    echo "$requirements" >"$record"
}

# The one that bench/prepare installs pointcell's peers with.
peer_environment() {
    install_packages python3-venv
    python_environment build/peers/venv numpy packaging
}
