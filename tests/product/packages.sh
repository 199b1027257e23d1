#!/bin/bash
# Compiles and runs a kernel, and builds and runs the examples that use the library, from each form in which Unpoint is handed out.
#
#   tests/product/packages.sh deb|tarball|fetch...
#
# deb and tarball need `make packages`, and root. They run in a mount namespace of their own, where the checkout and
# LLVM are hidden and what dpkg installs does not last. fetch builds the last commit again, with CMake's default compiler.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

# use PROGRAM EXAMPLES CMAKE_OPTION...
use() {
  cmake -S "$2/library" -B out -G Ninja --log-level=WARNING "${@:3}"
  cmake --build out --parallel "$(nproc)"
  out/host | grep 'fn scale'
  if [[ $1 != out/* ]]; then
    for example in particles fit; do
      cmake -S "$2/$example" -B $example -G Ninja --log-level=WARNING "${@:3}"
      cmake --build $example
    done
    particles/unpoint-particles
    "$1" run "$2/raytracer.cpp" --threads 32,32 --arg image=zeros:4096 --arg width=32 --arg height=32 --arg samples=1 \
      --save image=target.png
    fit/unpoint-fit "$2/fit/paint.cpp" target.png fit.png 2 | grep 'step    2'
  fi
  printf 'one two three' >text
  "$1" run "$2/word_count.c" --threads 64 --arg text=text --arg lengths=zeros:24 | grep '= 0, 0, 0, 2, 0, 1$'
  "$1" compile "$2/raytracer.cpp" -o raytracer.wgsl
  if command -v rustc >/dev/null; then
    echo '#![no_std] #[unpoint::kernel] pub fn k(out: &mut [u32]) { out[0] = 7; }' >k.rs
    XDG_CACHE_HOME=$PWD/cache "$1" run k.rs --threads 1 --arg out=zeros:4 | grep '= 7$'
  fi
}

hide_origins() {
  cp "$root"/build/packages/unpoint*.{deb,tar.gz} .
  for folder in "$root" /usr/lib/llvm-22 /usr/lib/clc; do mount -t tmpfs none "$folder"; done
}

deb() {
  for folder in usr etc var; do
    mkdir -p layers/$folder/{upper,work}
    mount -t overlay none -o "lowerdir=/$folder,upperdir=layers/$folder/upper,workdir=layers/$folder/work" /$folder
  done
  hide_origins
  # Some systems are set up to leave out documentation.
  dpkg --install --path-include='/usr/share/*' unpoint*.deb
  use unpoint /usr/share/doc/unpoint/examples
  ldconfig --print-cache | grep libunpoint.so.0
  dpkg --purge unpoint
  test ! -e /usr/share/unpoint
}

tarball() {
  hide_origins
  mkdir 'any folder'
  tar -xf unpoint*.tar.gz -C 'any folder' --strip-components=1
  use "$PWD/any folder/bin/unpoint" 'any folder/share/doc/unpoint/examples' "-DCMAKE_PREFIX_PATH=$PWD/any folder"
}

fetch() {
  cp -r "$root/examples" .
  # The build type None is the quickest to compile.
  use out/_deps/unpoint-build/unpoint examples "-DUNPOINT_REPOSITORY=file://$root" -DCMAKE_BUILD_TYPE=None
}

if [[ ${1:-} == --inside ]]; then
  "$2"
  exit
fi

for form; do
  case $form in
    deb | tarball) isolated=(unshare --mount) ;;
    fetch) isolated=() ;;
    *) echo "usage: $0 deb|tarball|fetch..." >&2 && exit 2 ;;
  esac
  (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch"
    "${isolated[@]}" "$root/tests/product/packages.sh" --inside "$form"
  )
  echo "$form: passed"
done
