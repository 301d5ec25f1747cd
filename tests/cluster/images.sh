# shellcheck shell=bash disable=SC2154
# Builds images without Docker or a registry, in a store of the suite's own.

builder() { buildah --root "$cache/images" --runroot "$cache/images-run" "$@"; }

# The Dockerfile's base image, made from Debian's packages.
import_base() {
  local name=docker.io/library/debian:12-slim container
  ! builder inspect --type image $name >/dev/null 2>&1 || return 0
  debian_root "$cache/base.tar"
  container=$(builder from scratch)
  builder add --quiet "$container" "$cache/base.tar" /
  builder config --env PATH=/usr/sbin:/usr/bin:/sbin:/bin "$container"
  builder commit --quiet --rm "$container" $name >/dev/null
}

# Usage: build_exporter_image ARCHITECTURE   Writes pmu-exporter-ARCHITECTURE.tar.
build_exporter_image() {
  local name archive=$cache/pmu-exporter-$1.tar container bytes
  name=docker.io/library/pmu-exporter:$(scripts/version)
  import_base
  say "Building the Dockerfile for $1"
  # Debian 12's Buildah does not set BUILDPLATFORM by itself.
  builder bud --layers --pull-never --isolation chroot --platform "linux/$1" --tag "$name" \
    --build-arg "REVISION=$(git rev-parse HEAD)" --build-arg "SOURCE=${SOURCE:-}" \
    --build-arg "BUILDPLATFORM=linux/$(dpkg --print-architecture)" . \
    >"$run/image-$1.log" 2>&1 || fail "the build: $(tail -20 "$run/image-$1.log")"
  rm -f "$archive"
  builder push --quiet "$name" "docker-archive:$archive:$name"

  # Such an archive is not compressed.
  bytes=$(stat -c %s "$archive")
  [ "$bytes" -lt 25000000 ] || fail "the image for $1 has $bytes bytes"
  say "ok: the image for $1 has $bytes bytes"

  container=$(builder from --pull-never --platform "linux/$1" "$name")
  rm -rf "$cache/root-$1"
  cp -a "$(builder mount "$container")" "$cache/root-$1"
  builder rm "$container" >/dev/null
}

check_arm64_image() {
  local root=$cache/root-arm64
  expect "the arm64 program" AArch64 "$(readelf -h "$root/usr/bin/pmu-exporter" | awk '/Machine:/ { print $2 }')"
  cp "$(command -v qemu-aarch64-static)" "$root/qemu"
  chroot "$root" /qemu /usr/bin/pmu-exporter check --offline || fail "the arm64 image does not run"
  say "ok: the arm64 image runs with only its own files"
}

# Usage: build_busybox_image PROGRAM   It serves as the pods' sandbox and as their workload.
build_busybox_image() {
  local container
  container=$(builder from scratch)
  builder add --quiet "$container" "$1" /bin/busybox
  builder config --entrypoint '["/bin/busybox"]' --cmd 'sleep 86400' --env PATH=/bin "$container"
  builder commit --quiet --rm "$container" \
    "docker-archive:$run/busybox.tar:docker.io/library/busybox:stable" >/dev/null
}
