#!/bin/bash
# Checks formatting and runs the linters. Needs a finished build in build/. With C++ files, runs clang-tidy on those alone.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}/python/bin:$PATH

tidy() { printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build --quiet; }

if (($#)); then
  tidy "$@"
  exit
fi

mapfile -t sources < <(find src include guest/tools tests/unit tests/harness/dispatch.cpp -name '*.cpp' -o -name '*.h' | sort)
mapfile -t units < <(find src -name '*.cpp' | sort)
clang-format-22 --dry-run --Werror "${sources[@]}"
if git grep -nE '^(<{7}|>{7}) '; then exit 1; fi
ruff check --quiet
ruff format --quiet --diff
mypy
if command -v cargo >/dev/null; then
  for package in guest/rust tests/crates examples/wgpu; do cargo fmt --all --check --manifest-path $package/Cargo.toml; done
  cargo clippy --quiet --locked --all-targets --manifest-path guest/rust/Cargo.toml --target-dir build/cargo -- -D warnings
fi
tidy "${units[@]}"
echo "lint: clean"
