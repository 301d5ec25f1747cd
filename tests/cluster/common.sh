# shellcheck shell=bash
# What the cluster suite and the package suite share. Both run as root from the project's top.

cache=$PWD/build/cluster
declare -A started=()

say() { printf '[%4d s] %s\n' "$SECONDS" "$*" >&2; }

fail() {
  say "FAILED: $*"
  exit 1
}

# Usage: expect WHAT WANTED GOT
expect() {
  [ "$2" = "$3" ] || fail "$1: wanted '$2', got '$3'"
  say "ok: $1: $3"
}

# Usage: wait_for WHAT COMMAND...
wait_for() {
  local what=$1 name deadline=$((SECONDS + ${WAIT_TIMEOUT:-600}))
  shift
  until "$@" >"$run/last-wait.log" 2>&1; do
    [ $SECONDS -lt $deadline ] || fail "$what: $(tail -5 "$run/last-wait.log")"
    for name in "${!started[@]}"; do
      kill -0 "${started[$name]}" 2>/dev/null || fail "$name has ended: $(tail -5 "$run/$name.log")"
    done
    sleep 3
  done
  say "ok: $what"
}

# Usage: start NAME COMMAND...   It runs until the suite ends, and writes NAME.log.
start() {
  "${@:2}" >"$run/$1.log" 2>&1 </dev/null &
  started[$1]=$!
}

# Usage: begin_run NAME   Makes an empty directory, $run, for state and logs.
begin_run() {
  run=$cache/$1
  rm -rf "$run"
  mkdir -p "$run"
  trap end_run EXIT
}

end_run() {
  { kill -KILL "${started[@]}" && wait; } 2>/dev/null || true
  say "The logs are in $run"
}

install_packages() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ] || return 0
  apt-get update -qq || true
  DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@"
}

# Usage: debian_root ARCHIVE [MMDEBSTRAP_OPTION...]   A minimal Debian 12, unless it is there.
debian_root() {
  [ ! -e "$1" ] || return 0
  say "Making $1"
  mkdir -p "${1%/*}"
  mmdebstrap --quiet --variant=minbase --format=tar --dpkgopt=force-unsafe-io \
    --aptopt="$(apt-config dump | grep '^Acquire::Check-' || true) Acquire::Languages none;" \
    "${@:2}" bookworm "$1.partial"
  mv "$1.partial" "$1"
}
