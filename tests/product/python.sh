#!/bin/bash
# python.sh numpy|torch [ARGUMENT...]: builds the wheel, installs it outside the checkout, and runs pytest on it.
#
# `numpy` runs tests/python but for PyTorch's, and `torch` those alone. Both use lavapipe if it is installed.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=${UNPOINT_BUILD:-$checkout/build}
cache=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$checkout/scripts/wheel.sh" "$folder/site packages"
if [[ $1 == torch ]]; then
  command=("$cache/torch/bin/python" -m pytest "$checkout/tests/python/test_torch.py")
else
  command=("$cache/wheel/bin/python" -m pytest "$checkout/tests/python" --ignore "$checkout/tests/python/test_torch.py")
fi
driver=$cache/conda/share/vulkan/icd.d/lvp_icd.$(uname -m).json
[[ -f $driver ]] || driver=/usr/lib/chromium/vk_swiftshader_icd.json
cd "$folder"
PYTHONPATH="$folder/site packages" PYTHONDONTWRITEBYTECODE=1 VK_DRIVER_FILES=${VK_DRIVER_FILES:-$driver} XDG_RUNTIME_DIR=$folder \
  "${command[@]}" --quiet -p no:cacheprovider --junit-xml "$build/reports/python-$1.xml" "${@:2}"
