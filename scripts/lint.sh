#!/bin/bash
# Checks formatting and runs the linters. Needs a finished build in build/. With C++ files, runs clang-tidy on those alone.
set -euo pipefail
cd "$(dirname "$0")/.."
cache=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}
modules=$cache/javascript/node_modules
export PATH=$cache/python/bin:$modules/.bin:$PATH

if (($#)); then exec scripts/tidy.py "$@"; fi

mapfile -t sources < <(find src include guest/tools tests/fuzzers tests/unit tests/harness/*.cpp python -name '*.cpp' -o -name '*.h' | sort)
clang-format-22 --dry-run --Werror "${sources[@]}" guest/heap/* guest/subgroups/* guest/standard/{c,cxx}/* examples/lua/*.[ch] tests/libraries/*
git ls-files -z 'guest/cuda/*.h' 'guest/cuda/*.cpp' tests/cuda 'examples/*.cu' 'bench/*.cu' bench/hip bench/*.{h,cpp} | xargs -0 clang-format-22 --dry-run --Werror
if git grep -nE '^(<{7}|>{7}) '; then exit 1; fi
scripts/check_layers.py
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
ruff check --quiet
ruff format --quiet --diff
mypy
git ls-files -z '*.js' '*.mjs' '*.cjs' | NODE_PATH=$modules xargs -0 eslint --max-warnings 0
tsc --project js --noEmit --typeRoots "$modules"
if command -v cargo >/dev/null; then
  for package in guest/rust tests/crates examples/wgpu; do cargo fmt --all --check --manifest-path $package/Cargo.toml; done
  cargo clippy --quiet --locked --all-targets --manifest-path guest/rust/Cargo.toml --target-dir build/cargo -- -D warnings
  rustfmt --edition 2021 --check guest/rust/system.rs
  clippy-driver --edition 2021 --crate-type=rlib --emit=metadata --out-dir build/cargo -D warnings guest/rust/system.rs
fi
nanobind=$(python -m nanobind --include_dir)
clang-tidy-22 --quiet python/native.cpp -- -std=c++20 -Iinclude -isystem "$nanobind" -isystem /usr/include/python3.11
scripts/tidy.py
echo "lint: clean"
