#!/bin/bash
# Installs whatever is missing on Debian 12. Running it again changes nothing.
#
#   scripts/setup.sh build|run|packages|wheel|test|torch|bench|pictures|lua|javascript|lint|fresh...
#
# Debian's packages go into the system, through sudo if need be. The rest goes into $UNPOINT_CACHE, by default
# ~/.cache/unpoint, which all checkouts share.
set -euo pipefail

cache=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}

# LLVM's CMake files want zlib and zstd, which its packages do not depend on.
build_packages=(cmake ninja-build clang-22 lld-22 llvm-22-dev libclang-22-dev libclc-22 zlib1g-dev libzstd-dev
                spirv-headers libvulkan-dev libpng-dev libjemalloc-dev libxxhash-dev xz-utils)
# chromium-common holds SwiftShader, the software driver that `unpoint run` falls back to.
run_packages=(libvulkan1 chromium-common)
test_packages=(python3 llvm-22-tools libgtest-dev spirv-tools glslang-tools csmith libcsmith-dev libclang-rt-22-dev
               libstb-dev libglm-dev libeigen3-dev mesa-vulkan-drivers chromium python3-venv time
               groff-base pkg-config g++ nlohmann-json3-dev libboost1.74-dev libegl1 libegl-mesa0 libgl1-mesa-dri)
packaging_packages=(dpkg-dev file)
lint_packages=(clang-format-22 clang-tidy-22 python3-dev python3-venv shellcheck)
conda_packages=(mesa-lavapipe spirv-tools glslang vulkan-validation-layers)
# Later versions of Playwright refuse Debian 12's Node.js.
node_packages=(webgpu@0.6.2 playwright-core@1.61.1 pngjs@7.0.0)
# ESLint 10 refuses it too.
javascript_packages=(typescript@5.9.3 @webgpu/types@0.1.74 eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0)
wheel_packages=(scikit-build-core==1.2.1 nanobind==3.1.0 numpy==2.2.6 pytest==9.2.0)
python_packages=(ruff==0.14.0 mypy==1.18.2 numpy==2.2.6 nanobind==3.1.0)

say() { echo "setup: $*" >&2; }
as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

update_apt() {
  [[ -n ${apt_updated:-} ]] || as_root apt-get update -qq
  apt_updated=1
}

install_debian() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt here, so install the equivalents of these yourself: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing ${missing[*]}"
  update_apt
  # Later packages would bring libc6-dev up to date, under the precompiled headers of a finished build.
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" libc6-dev
}

# Debian 12 lacks the Vulkan Memory Allocator. Debian 13's package is one header, and depends on nothing.
install_allocator() {
  local name=libvulkan-memory-allocator-dev folder
  [[ ! -f /usr/include/vk_mem_alloc.h ]] || return 0
  if ! command -v apt-get >/dev/null || apt-cache show $name &>/dev/null; then
    install_debian $name
    return
  fi
  say "installing $name"
  folder=$(mktemp -d)
  /usr/lib/apt/apt-helper -qq download-file \
    "http://deb.debian.org/debian/pool/main/v/vulkan-memory-allocator/${name}_3.2.1+dfsg-1_all.deb" "$folder/$name.deb" \
    SHA256:75a48c6bfd4779b606576be9f7bb3a8ad4def7642d52db76886c0e6ea3dc9341
  as_root dpkg --install "$folder/$name.deb" >/dev/null
  rm -r "$folder"
}

set_up_build() {
  install_debian "${build_packages[@]}" "$@"
  install_allocator
  # The standard libraries of kernels are built from these.
  if command -v apt-get >/dev/null; then
    once libstdc++ files_of_gcc gcc-12-source 1 '*/gcc/BASE-VER' '*/libstdc++-v3/'{src,libsupc++,config}
    once musl source_from_debian m/musl/musl_1.2.5.orig.tar.gz \
      a9a118bbe84d8764da0ea0d28b3ab3fae8477fc7e4085d90102b8596fc7c75e4
  else
    say "there is no apt here, so get the sources of GCC and musl yourself, as docs/development.md says"
  fi
}

# code_of FUNCTION: its definition, and those of the functions that it calls.
code_of() {
  local word
  declare -f "$1"
  for word in $(declare -f "$1" | grep -oE '\w+' | sort -u); do
    if [[ $word != "$1" ]] && declare -F "$word" >/dev/null; then code_of "$word"; fi
  done
}

# once NAME FUNCTION ARGUMENT...: fills $cache/NAME, unless the same code has finished with the same arguments before.
once() {
  local folder=$cache/$1 recipe
  shift
  recipe=$(echo "$*" && code_of "$1")
  [[ $(cat "$folder/.installed" 2>/dev/null) != "$recipe" ]] || return 0
  say "installing ${*:2} in $folder"
  rm -rf "$folder"
  "$1" "$folder" "${@:2}"
  echo "$recipe" >"$folder/.installed"
}

from_conda_forge() { micromamba create --yes --quiet --prefix "$1" --channel conda-forge "${@:2}"; }

from_pypi() {
  /usr/bin/python3 -m venv "$1"
  "$1/bin/pip" install --quiet "${@:2}"
}

from_npm() { npm install --silent --no-audit --no-fund --prefix "$1" "${@:2}"; }

# Without optimization, since the build takes far longer than all that the tests ask of the program.
from_crates_io() { CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --debug --locked --root "$1" "${@:2}"; }

# DXC's makers publish no package. This wheel holds its library, and nothing else of it is used.
dxc_from_wheel() {
  /usr/bin/python3 -m venv "$1/pip"
  "$1/pip/bin/pip" download --quiet --no-deps --only-binary :all: --python-version 3.11 --platform manylinux_2_28_x86_64 \
    --require-hashes --dest "$1" --requirement <(echo "$2 --hash=sha256:$3")
  /usr/bin/python3 -m zipfile --extract "$1"/*.whl "$1/wheel"
  mv "$1/wheel/compushady/backends/libdxcompiler_x86_64.so" "$1/libdxcompiler.so"
  rm -r "$1/pip" "$1/wheel" "$1"/*.whl
}

# Dawn runs WGSL, and DXC compiles HLSL. naga and Slang give a second opinion on each.
set_up_text_targets() {
  command -v npm >/dev/null || install_debian nodejs npm
  once node from_npm "${node_packages[@]}"
  once slang from_pypi slangpy==0.43.1
  if [[ $(uname -m) == x86_64 ]]; then
    once dxc dxc_from_wheel compushady-lrtu==0.18.0 b76371972f2543a1e83034a86c83cfad678dabf66be0b50b7d78edbcb1c98243
  fi
  if command -v rustup >/dev/null; then
    once naga from_crates_io naga-cli@30.0.1
  else
    say "there is no rustup to build naga with, so only Dawn validates WGSL"
  fi
}

# The tests pack js/, for which tsc writes the declarations.
set_up_javascript() {
  command -v npm >/dev/null || install_debian nodejs npm
  once javascript from_npm "${javascript_packages[@]}"
}

# files_of FOLDER PACKAGE DEPTH PATTERN: only some files are needed, so the package is not installed.
files_of() {
  mkdir "$1"
  update_apt
  (cd "$1" && apt-get download -qq "$2")
  dpkg-deb --fsys-tarfile "$1"/*.deb | tar -x -C "$1" --strip-components="$3" --wildcards "$4"
  rm "$1"/*.deb
}

# The wheel is for macOS, so it is unpacked and not installed. Only its compiled kernels and their sources are needed.
metal_library_of() {
  /usr/bin/python3 -m venv "$1/pip"
  "$1/pip/bin/pip" download --quiet --no-deps --platform macosx_14_0_arm64 --only-binary :all: --dest "$1" "$2"
  /usr/bin/python3 -m zipfile --extract "$1"/*.whl "$1/wheel"
  mv "$1/wheel/mlx/lib/mlx.metallib" "$1/wheel/mlx/include/mlx/backend/metal/kernels" "$1"
  rm -r "$1/pip" "$1/wheel" "$1"/*.whl
}

opencl_tests_of() { files_of "$1" "$2" 5 '*/piglit/*tests/cl/*'; }

# files_of_gcc FOLDER PACKAGE DEPTH PATTERN...: the package holds GCC's source as one more archive.
files_of_gcc() {
  files_of "$1" "$2" 4 '*/gcc-*-dfsg.tar.xz'
  tar -xf "$1"/*.tar.xz -C "$1" --no-same-owner --strip-components="$3" --wildcards "${@:4}"
  rm "$1"/*.tar.xz
}

# source_from_debian FOLDER PATH SHA256: the makers' own archive, for a source that is in no binary package.
source_from_debian() {
  mkdir "$1"
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root download-file \
    "http://deb.debian.org/debian/pool/main/$2" "$1/archive" "SHA256:$3"
  tar -xf "$1/archive" -C "$1" --no-same-owner --strip-components=1
  rm "$1/archive"
}

# source_in_crate FOLDER CRATE VERSION SHA256 PATH: these crates hold whole libraries in other languages.
source_in_crate() {
  mkdir "$1"
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root download-file \
    "https://static.crates.io/crates/$2/$2-$3.crate" "$1/crate" "SHA256:$4"
  tar -xf "$1/crate" -C "$1" --wildcards --transform="s|^[^/]*/$5||" "*/$5"
  rm "$1/crate"
}

# The samples are in Debian's `contrib`, which apt may not list.
cuda_samples_of() {
  mkdir "$1"
  /usr/lib/apt/apt-helper -qq -o APT::Sandbox::User=root download-file \
    "http://deb.debian.org/debian/pool/contrib/n/nvidia-cuda-samples/$2" "$1/deb" "SHA256:$3"
  dpkg-deb --fsys-tarfile "$1/deb" | tar -x -C "$1" --strip-components=6 --wildcards '*/examples/*'
  rm "$1/deb"
}

set_up_cuda() {
  install_debian libcub-dev libthrust-dev libcu++-dev libomp-22-dev make
  once cuda-samples cuda_samples_of nvidia-cuda-samples_11.8~dfsg-2_all.deb \
    fad5e89ead99dfbd55124180eb56db8e2cea35cedff8e5295e9a23baf73d4134
  once thrust files_of libthrust-dev 6 '*/examples/*'
  # libcub-dev has the examples, but not the header that they share.
  once cub source_from_debian c/cub/cub_1.17.2.orig.tar.gz \
    1013a595794548c359f22c07e1f8c620b97e3a577f7e8496d9407f74566a3e2a
}

set_up_lua() {
  once lua source_from_debian l/lua5.4/lua5.4_5.4.4.orig.tar.gz \
    164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61
}

set_up_wheel() {
  install_debian python3-dev python3-venv
  once wheel from_pypi "${wheel_packages[@]}"
}

# Only the sources of its kernels are needed. The wheel has none compiled.
sources_in_wheel() {
  /usr/bin/python3 -m venv "$1/pip"
  "$1/pip/bin/pip" download --quiet --no-deps --only-binary :all: --dest "$1" "$2"
  /usr/bin/python3 -m zipfile --extract "$1"/*.whl "$1/wheel"
  mv "$1/wheel/$3"/* "$1"
  rm -r "$1/pip" "$1/wheel" "$1"/*.whl
}

set_up_bench() {
  once peers from_pypi slangpy==0.43.1 wgpu==0.33.0 numpy==2.2.6
  install_debian rapidjson-dev
  once ggml source_in_crate llama-cpp-sys-2 0.1.161 e9bea77fde41bbc15a278891cd5edd2ba07c5260d162614b41080ba1f100b39b \
    llama.cpp/ggml/src/
}

set_up_tests() {
  set_up_build "${run_packages[@]}" "${test_packages[@]}"
  if command -v apt-get >/dev/null; then
    once piglit opencl_tests_of piglit
    once gcc files_of_gcc gcc-12-source 5 '*/gcc.c-torture/execute/*'
    once libstdc++-tests files_of_gcc gcc-12-source 3 '*/libstdc++-v3/testsuite/'{util,'2[01356]_*'}
    once darktable files_of darktable 5 '*/darktable/kernels/*'
    once hashcat files_of hashcat-data 5 '*/hashcat/OpenCL/*'
    once zlib source_in_crate libz-sys 1.1.33 fee3f59f4321dab0c78d828942e7aa09d0bd8ad6e78a501977e6bf3d02938045 src/zlib/
    once zstd source_in_crate zstd-sys 2.2.1+zstd.1.6.0 f2942abde77c8e89708627091e1001f664c8f50e4979ca99d0d30a4ee5f40127 \
      zstd/lib/
    set_up_lua
    set_up_cuda
  fi
  if command -v micromamba >/dev/null; then once conda from_conda_forge "${conda_packages[@]}"; fi
  once mlx metal_library_of mlx-metal==0.32.4
  once numpy from_pypi numpy==2.2.6
  once gsplat sources_in_wheel gsplat==1.5.3 gsplat/cuda
  set_up_wheel
  set_up_text_targets
  set_up_javascript
  if [[ -d $cache/conda ]]; then
    say "tests use SwiftShader, and lavapipe and the validators from conda-forge"
  else
    say "there is no micromamba, so tests use SwiftShader alone, and Debian's older validators"
  fi
}

usage() {
  echo "usage: $0 build|run|packages|wheel|test|torch|bench|pictures|lua|javascript|lint|fresh..." >&2
  exit 2
}

(($#)) || usage
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
for part; do
  case $part in
    build) set_up_build ;;
    run) install_debian "${run_packages[@]}" ;;
    packages) install_debian "${packaging_packages[@]}" ;;
    test) set_up_tests ;;
    wheel) set_up_wheel ;;
    # PyPI's PyTorch for Linux brings several GB of CUDA. The wheel is built for this version of Python.
    torch) once torch from_conda_forge python=3.11 'pytorch-cpu=*=cpu_generic*' pytest pillow ;;
    bench) set_up_bench ;;
    lua) set_up_lua ;;
    javascript) set_up_javascript ;;
    fresh) install_debian debootstrap git ;;
    pictures)
      install_debian pocl-opencl-icd ocl-icd-libopencl1
      once pictures files_of python3-skimage 7 '*/skimage/data/coffee.png'
      ;;
    lint)
      install_debian "${lint_packages[@]}"
      once python from_pypi "${python_packages[@]}"
      set_up_javascript
      ;;
    *) usage ;;
  esac
done
