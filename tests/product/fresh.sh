#!/bin/bash
# Runs the README's two commands on the last commit in a new Debian 12, as a user with sudo who has only git and make.
#
# The new system gets this one's name servers, proxies and local certificates, and nothing else. It is kept if it fails.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
mirror=http://deb.debian.org
network=http_proxy,https_proxy,no_proxy,NODE_EXTRA_CA_CERTS,PIP_CERT,PIP_INDEX_URL

install_system() {
  debootstrap --variant=minbase --include=ca-certificates,git,make,sudo bookworm "$root" $mirror/debian >/dev/null
  cat >>"$root/etc/apt/sources.list" <<END
deb $mirror/debian bookworm-updates main
deb $mirror/debian-security bookworm-security main
END
  cp -R /usr/local/share/ca-certificates "$root/usr/local/share"
  cp /etc/hosts "$root/etc"
  chroot "$root" update-ca-certificates >/dev/null
  printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d" # no package starts a service
  chroot "$root" useradd --create-home user
  printf 'Defaults env_keep += "%s"\nuser ALL=(ALL) NOPASSWD: ALL\n' "${network//,/ }" >"$root/etc/sudoers.d/user"
}

test_in_system() {
  mount --bind "$root" "$root"
  mount -t proc none "$root/proc"
  # Packages' scripts must not reach this system's devices, so the new one has only those that debootstrap made.
  mount -t sysfs -o ro none "$root/sys"
  mount -t tmpfs none "$root/dev/shm"
  chroot "$root" su --login --whitelist-environment=$network user \
    --command 'git clone --quiet /last-commit.bundle unpoint && cd unpoint && make demo && make test'
}

if [[ ${1:-} == --inside ]]; then
  root=$2
  chown root: "$root"
  install_system
  test_in_system
  exit
fi

as_root=()
((EUID == 0)) || as_root=(sudo --preserve-env="$network")
root=$(mktemp -d /var/tmp/unpoint-fresh-XXXXXX)
chmod 755 "$root"
git -C "$checkout" bundle create --quiet "$root/last-commit.bundle" HEAD
chmod 644 "$root/last-commit.bundle"
# The mounts and the processes end with their namespaces, so that removing the folder cannot reach through a mount.
if ! "${as_root[@]}" unshare --mount --pid --fork --kill-child "$0" --inside "$root"; then
  echo "fresh: failed. The system is in $root" >&2
  exit 1
fi
"${as_root[@]}" rm -rf --one-file-system "$root"
echo "fresh: passed"
