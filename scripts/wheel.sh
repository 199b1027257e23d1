#!/bin/bash
# wheel.sh [FOLDER]: builds the Python wheel into build/packages, and installs it in FOLDER. Needs `setup.sh wheel`.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
build=${UNPOINT_BUILD:-$checkout/build}
pip=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}/wheel/bin/pip

rm -f "$build"/packages/unpoint-*.whl
"$pip" wheel --quiet --no-build-isolation --no-deps --wheel-dir "$build/packages" \
  --config-settings build-dir="$build/wheel" --config-settings cmake.define.UNPOINT_BUILD="$build" "$checkout"
if (($#)); then "$pip" install --quiet --no-deps --no-compile --upgrade --target "$1" "$build"/packages/unpoint-*.whl; fi
