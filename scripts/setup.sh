# shellcheck shell=bash
# Installs and builds for the other scripts. All it prints goes to standard error, and it reads no input, so that
# a command in a pipe works the first time too.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
preset=${ASSAY_PRESET:-release}
build=$root/build/$preset

# packages_of GROUP... prints the Debian packages that scripts/packages.txt lists for those groups.
packages_of() {
  local group
  for group; do
    sed -n "s/^$group: *//p" "$root/scripts/packages.txt"
  done | tr ' ' '\n'
}

missing_packages() {
  local installed
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
  packages_of "$@" | grep --invert-match --line-regexp --fixed-strings "$installed" || true
}

# install_packages GROUP...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If the build fails, install your system's form of: $(packages_of "$@" | xargs)"
    return
  fi
  local missing as_root=(env DEBIAN_FRONTEND=noninteractive)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}"
      return 2
    fi
    as_root=(sudo "${as_root[@]}")
  fi
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, though the packages may come from another.
  "${as_root[@]}" apt-get -qq update || true
  "${as_root[@]}" apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# install_wheels FOLDER REQUIREMENT... puts Python packages in build/FOLDER, and leaves the system's alone.
install_wheels() {
  local folder=$root/build/$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return
  echo "Installing $*"
  python3 -m pip --version >/dev/null 2>&1 || install_packages pip || return
  rm -rf "$folder"
  PIP_ROOT_USER_ACTION=ignore python3 -m pip install --quiet --disable-pip-version-check --only-binary :all: \
    --target "$folder" "$@" || return
  echo "$*" >"$folder/installed"
}

# The CUDA toolkit is large, so it is used where it is and never installed.
[[ -x /usr/local/cuda/bin/nvcc ]] && PATH=$PATH:/usr/local/cuda/bin
has_nvcc() { command -v nvcc >/dev/null; }
has_gpu() { nvidia-smi --list-gpus >/dev/null 2>&1; }

has_nccl_header() {
  echo '#include <nccl.h>' | nvcc -x cu -E - >/dev/null 2>&1
}

# Whether mpirun or srun has started this process with others, as the program itself finds out.
is_one_of_several() {
  local tasks=1
  [[ -z ${PMIX_RANK:-} ]] || tasks=${SLURM_STEP_NUM_TASKS:-1}
  ((${OMPI_COMM_WORLD_SIZE:-${PMI_SIZE:-$tasks}} > 1))
}

# A cluster's own MPI comes first. Else it is the kind that the launcher belongs to.
install_mpi() {
  if command -v mpicxx >/dev/null && echo '#include <mpi.h>' | mpicxx -x c++ -E - >/dev/null 2>&1; then return; fi
  if [[ -n ${PMI_SIZE:-} ]]; then install_packages mpich; else install_packages openmpi; fi
}

# configure CMAKE_OPTION...
configure() {
  install_packages build
  [[ $* != *ASSAY_CUDA=ON* || -f $root/build/nccl/installed ]] || has_nccl_header ||
    install_wheels nccl nvidia-nccl-cu13==2.28.9
  # Debian 12 has no Apache Arrow. Its makers' wheel has the C++ library, which needs no Python to run.
  pkg-config --atleast-version 21 parquet || install_wheels deps pyarrow==27.0.0 ||
    echo "Apache Arrow could not be installed: this build will not read Parquet files."
  cmake -S "$root" --preset "$preset" --log-level WARNING "$@" >/dev/null
  touch "$build/configured"
}

# The tests run the CUDA module on the CPU, so they want it wherever it can be compiled.
configure_for_tests() {
  install_packages build test package
  install_mpi
  # Ubuntu has it only as a snap.
  install_packages browser || echo "There is no Chromium here, so the report's tests in a browser are skipped."
  if has_nvcc; then
    configure -DASSAY_TESTS=ON -DASSAY_CUDA=ON
  else
    echo "There is no nvcc here, so the CUDA module and its tests are skipped."
    configure -DASSAY_TESTS=ON -DASSAY_CUDA=OFF
  fi
}

# compile TARGET...
compile() {
  [[ $(ninja -C "$build" -n "$@") == *'no work to do'* ]] || ninja -C "$build" -j "$(nproc)" "$@"
}

# alone COMMAND... keeps two scripts from building in one folder at once.
alone() {
  mkdir -p "$root/build"
  (
    flock 9
    "$@"
  ) 9>"$root/build/.lock" </dev/null >&2
}
