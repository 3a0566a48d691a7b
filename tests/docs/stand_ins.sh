# shellcheck shell=bash
# Sourced before a page's commands, with the program in $1. manual_test.cc sets the others.
: "${shared?}" "${whole?}" "${mpi_command?}"
program=$1
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true' EXIT

# These build or install, or need what a test does not have. tests/packages installs and embeds.
scripts/test() { :; }
scripts/package() { :; }
sudo() { :; }
cmake() { :; }
build/embed/guarded_reply() { :; }
docker() { :; }
srun() { :; }
tar() { :; }
python3() { :; }
# These take minutes to hours.
benchmarks/run() { :; }
benchmarks/planted_items.py() { :; }
benchmarks/planted_drift.py() { :; }

# In the background, on any free port, which then stands in $served.
serve() {
  local said
  said=$(mktemp -p .)
  "$program" "$@" --port 0 >"$said" 2>&1 &
  servers+=($!)
  until served=$(grep --only-matching --max-count 1 'http://127.0.0.1:[0-9]*' <(grep '^Serving at' "$said")); do
    kill -0 "${servers[-1]}" || { cat "$said" >&2 && return 1; }
    sleep 0.02
  done
}

curl() { command curl --silent --show-error --fail --noproxy '*' "${@/http:\/\/127.0.0.1:8000/$served}"; }

# Of two values of a flag, the last holds.
shorter() {
  case $1 in
    run) echo --limit 3 --max-tokens 4 --calibration-windows 1 ;;
    sweep) echo --limit 2 --threads 1 ;;
    fidelity) echo --limit 1 ;;
    bench) echo --requests 3 --prompt-tokens 8 --output-tokens 2 ;;
    guard) [[ $2 != eval ]] || echo --limit 6 ;;
  esac
}

launcher=()
assay() {
  local words=("$@") more status=0
  if [[ $* == *http://localhost:* ]]; then
    [[ -n ${upstream:-} ]] || { serve serve --model HuggingFaceTB/SmolLM2-135M-Instruct && upstream=$served; }
    words=("${words[@]/http:\/\/localhost:800?/$upstream}")
  fi
  [[ $1 != serve ]] || { serve "${words[@]}" && return; }
  words=("${words[@]/#cuda:*/cpu}")
  [[ $1 != run || ! -d $shared ]] || words+=(--data "$shared")
  [[ $1 != bench || $* != *--rate* || -n $whole ]] || words+=(--rate 200)
  [[ -n $whole ]] || { read -ra more <<<"$(shorter "$@")" && words+=("${more[@]}"); }
  "${launcher[@]}" "$program" "${words[@]}" || status=$?
  # A verdict may be any.
  [[ $status == 0 || ($1 =~ gate|drift && $status == [13]) ]]
}

scripts/assay() { assay "$@"; }

mpirun() {
  local launcher
  read -ra launcher <<<"$mpi_command"
  while [[ $1 != scripts/assay ]]; do launcher+=("$1") && shift; done
  "$@"
}
