# shellcheck shell=bash disable=SC2154
# The package suite's checks of the tarball and the RPM.

# Usage: glibc_root SYSROOT DIRECTORY   A root with nothing but the libraries of glibc 2.28.
glibc_root() {
  mkdir -p "$2"/{etc,lib64}
  cp -a "$1"/lib64/{ld-*,lib{c,dl,m,nss_files,pthread,rt}[.-]*} "$2/lib64"
  ln -s lib64 "$2/lib"
}

# Usage: unpack_tarball ARCHITECTURE ROOT
unpack_tarball() {
  mkdir -p "$2/usr"
  tar -xf "$made"/*-linux-"$1".tar.gz -C "$2/usr" --strip-components=1
}

# Usage: check_portable_files x86_64|aarch64
check_portable_files() {
  local unpacked=$run/tarball-$1 program library
  unpack_tarball "$1" "$unpacked"
  program=$(readelf -W --dynamic --segments --dyn-syms "$unpacked/usr/bin/pmu-exporter")
  for mark in 'FLAGS_1.*NOW PIE' GNU_RELRO 'GNU_STACK.* RW ' __stack_chk_fail 'printf_chk'; do
    grep -q "$mark" <<<"$program" || fail "the program for $1 lacks $mark"
  done
  ! grep -E 'RPATH|RUNPATH' <<<"$program" || fail "the program for $1 has a search path"
  while read -r library _; do
    [ -s "$unpacked/usr/share/doc/pmu-exporter/libraries/$library" ] || fail "$library has no licence"
  done <"$unpacked/usr/share/doc/pmu-exporter/libraries/VERSIONS"

  # The sysroot is made of the glibc packages of AlmaLinux 8. The other lines are in RHEL 8's rpm and bash.
  {
    find "$made/glibc-$1/lib64" -type f | /usr/lib/rpm/elfdeps --provides
    printf '%s\n' /bin/sh 'rtld(GNU_HASH)' 'config(pmu-exporter)' \
      rpmlib\({CompressedFileNames,FileDigests,PayloadFilesHavePrefix}\)
  } >"$run/provided"
  expect "what the RPM for $1 requires beyond RHEL 8" "" \
    "$(rpm -qp --requires "$made"/*."$1".rpm | cut -d' ' -f1 | grep -vxFf "$run/provided")"
}

write_utf16_config() { echo 'core: {events: [task-clock, minor-faults]}' | iconv -t UTF-16 >"$1/etc/config.yaml"; }

check_arm64_tarball() {
  local bare=$made/glibc-aarch64
  unpack_tarball aarch64 "$bare"
  write_utf16_config "$bare"
  cp "$(command -v qemu-aarch64-static)" "$bare/qemu"
  chroot "$bare" /qemu /usr/bin/pmu-exporter check --offline --config.file=/etc/config.yaml >"$run/arm64.log" ||
    fail "the arm64 tarball does not run"
  say "ok: the arm64 tarball runs with only glibc 2.28"
}

# Each becomes the root of a service in the guest.
fill_portable_roots() {
  local bare
  cp -a "$made/glibc-x86_64" "$root/tarball-glibc-2.28"
  cp -a "$made/glibc-x86_64" "$root/rpm-glibc-2.28"
  scripts/apt-unpack --suite bullseye amd64 "$root/tarball-debian-11" base-files libc-bin
  for bare in "$root"/tarball-*; do unpack_tarball x86_64 "$bare"; done
  # Debian's RPM database is empty.
  rpm --root "$root/rpm-glibc-2.28" --install --nodeps --noscripts "$made"/*.x86_64.rpm >"$run/rpm.log" 2>&1

  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=exporter.test \
    -addext subjectAltName=DNS:exporter.test -keyout "$made/tls.key" -out "$made/tls.crt" 2>/dev/null
  for bare in "$root"/{tarball,rpm}-*; do
    cp "$made"/tls.* "$bare/etc"
    echo 'tls_server_config: {cert_file: tls.crt, key_file: tls.key}' >"$bare/etc/web.yaml"
    echo 'hosts: files' >"$bare/etc/nsswitch.conf"
    echo '127.0.0.1 exporter.test' >"$bare/etc/hosts"
    write_utf16_config "$bare"
  done
}

# Usage: check_portable_root NAME
check_portable_root() {
  local inside="systemd-run --quiet -p RootDirectory=/$1 -p MountAPIVFS=yes" program=/usr/bin/pmu-exporter
  is_silent || fail "another exporter runs"
  in_guest "$inside --unit=$1 $program --config.file=/etc/config.yaml --web.config.file=/etc/web.yaml"
  wait_for "$1 counts the event of a UTF-16 config, over TLS" counts minor-faults \
    https://exporter.test --cacert "$made/tls.crt" --resolve "exporter.test:9792:$guest_address"
  in_guest "$inside --pipe $program top --url=https://exporter.test:9792 --tls.ca-file=/etc/tls.crt --count=1" >"$run/top.log"
  grep -q suite-access.service "$run/top.log" || fail "top in $1: $(cat "$run/top.log")"
  say "ok: top in $1 finds the exporter by its name"
  in_guest systemctl stop "$1"
}
