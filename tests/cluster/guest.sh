# shellcheck shell=bash disable=SC2034,SC2154
# A Debian guest with systemd. Its only link is to the suite's own network namespace, which has no
# other: nothing here can reach, or be reached from, any other host.

host_address=10.0.0.1 guest_address=10.0.0.2
guest_tools=(mmdebstrap qemu-system-x86 e2fsprogs iproute2 openssh-client systemd curl)

# Usage: guest_root ARCHIVE [PACKAGE,...]
guest_root() {
  debian_root "$1" --include="systemd-sysv,dbus,udev,kmod,iproute2,dropbear-bin${2:+,$2}" \
    --include=linux-image-cloud-amd64,tiny-initramfs
}

# Usage: boot_guest ROOT   ROOT is an unpacked guest_root, and becomes the disk.
boot_guest() {
  local root=$1
  [ "$(ip -o link | wc -l)" = 1 ] || fail "this is not a network namespace of the suite's own"
  ssh-keygen -q -t ed25519 -N '' -f "$run/key"
  install -D -m 600 "$run/key.pub" "$root/root/.ssh/authorized_keys"
  cp -r tests/cluster/guest/. "$root"
  mkdir -p "$root/etc/dropbear"
  systemctl --quiet --root="$root" enable suite-access.service
  echo node-1 >"$root/etc/hostname"
  : >"$root/etc/resolv.conf"
  cp "$root"/boot/vmlinuz-* "$run/kernel"
  mke2fs -q -t ext4 -d "$root" "$run/disk" 8G >/dev/null
  rm -rf "$root"

  ip link set lo up
  ip tuntap add guest mode tap
  ip address add $host_address/24 dev guest
  ip link set guest up
  # This kernel has NVMe and ext4 built in, so it needs no initramfs.
  start console qemu-system-x86_64 -accel tcg,thread=single -cpu qemu64 -m 2048 -nodefaults \
    -display none -serial stdio -no-reboot -kernel "$run/kernel" \
    -append "root=/dev/nvme0n1 rootwait rw console=ttyS0 panic=-1 quiet mitigations=off \
      cryptomgr.notests net.ifnames=0 systemd.default_timeout_start_sec=600" \
    -drive "file=$run/disk,format=raw,if=none,id=disk,cache=unsafe" -device nvme,drive=disk,serial=1 \
    -netdev tap,id=link,ifname=guest,script=no,downscript=no -device virtio-net-pci,netdev=link
  wait_for "the guest answers" in_guest true
}

in_guest() {
  ssh -F /dev/null -i "$run/key" -o BatchMode=yes -o ConnectTimeout=60 -o LogLevel=ERROR \
    -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null root@$guest_address "$@"
}

set_paranoid() { in_guest "echo $1 >/proc/sys/kernel/perf_event_paranoid"; }
