#!/bin/bash
# Compiles COUNT kernels through the C API, and launches 100 times as many, on four threads.
# `make stress` builds what it needs.
#
#   tests/product/stress.sh [COUNT]
#
# First the host and all of the library's sources are built with ThreadSanitizer. Then they are built with Address-,
# Leak- and UndefinedBehaviorSanitizer, and the workers are linked with LeakSanitizer as well. The launches also run
# under Vulkan's validation layer.
set -euo pipefail
cd "$(dirname "$0")/../.."
count=${1:-1000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# stress SANITIZERS PROGRAM
stress() {
  local flags=("-fsanitize=$1" -fno-sanitize-recover=all -gline-tables-only -Iinclude)
  clang-22 "${flags[@]}" -c tests/product/stress.c -o "$scratch/stress.o"
  flags+=(-std=c++20 -Isrc -w '-DUNPOINT_VERSION=""' '-DUNPOINT_LIBRARY_TO_PROGRAM=""')
  mkdir -p "$scratch"/src/{abi,api,core,device,runtime,system}
  printf '%s\n' src/{abi,api,core,device,runtime,system}/*.cpp |
    xargs -P "$(nproc)" -I{} clang++-22 "${flags[@]}" -c {} -o "$scratch/{}.o"
  clang++-22 "${flags[@]}" "$scratch"/src/*/*.o "$scratch/stress.o" -o "$scratch/stress"
  clang++-22 "${flags[@]}" "$scratch"/src/*/*.o tests/product/launches.cpp -o "$scratch/launches"
  echo -n "$1: "
  "$scratch/stress" "$count" "$2"
  "$scratch/launches" $((100 * count)) "$2"
}

conda=${UNPOINT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/unpoint}/conda
layers=$conda/share/vulkan/explicit_layer.d
lavapipe=$conda/share/vulkan/icd.d/lvp_icd.$(uname -m).json
if [[ -f $lavapipe ]]; then export VK_DRIVER_FILES=$lavapipe; fi
if [[ -f $layers/VkLayer_khronos_validation.json ]]; then
  clang++-22 -std=c++20 -Iinclude tests/product/launches.cpp -Lbuild -lunpoint -static-libstdc++ -o "$scratch/validated"
  VK_LAYER_PATH=$layers VK_LOADER_DEBUG=layer \
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_KHRONOS_VALIDATION_VALIDATE_SYNC=true \
    LD_LIBRARY_PATH=$conda/lib:$PWD/build "$scratch/validated" $((100 * count)) build/unpoint >"$scratch/log" 2>&1
  grep -q 'Inserted device layer.*KHRONOS_validation' "$scratch/log"
  if grep -A 5 'Validation \(Error\|Warning\)' "$scratch/log"; then exit 1; fi
  echo "validation layer: $(grep 'launches and allocations' "$scratch/log")"
else
  echo "validation layer: skipped, since it is not installed"
fi

stress thread build/unpoint

# With `log_threads`, each worker that is checked leaves a log, even if it is clean.
cat >"$scratch/worker" <<'END'
#!/bin/sh
LSAN_OPTIONS="log_path='$0.log':log_threads=1:$ROOTS" exec "$PROGRAM" "$@"
END
chmod +x "$scratch/worker"
export PROGRAM=$PWD/build/unpoint-leak-checked
# lavapipe leaks a little for each shader that it compiles.
VK_DRIVER_FILES=/usr/lib/chromium/vk_swiftshader_icd.json stress address,undefined "$scratch/worker"
if grep -h -A 40 'ERROR\|fatal' "$scratch"/worker.log.*; then exit 1; fi
checked=$(grep -l 'Processing thread' "$scratch"/worker.log.* | wc -l)

# The checker does see the worker's heap: when it ignores global variables, it reports what they hold.
ROOTS=use_globals=0:symbolize=0 "$scratch/stress" 1 "$scratch/worker" >/dev/null
grep -q 'detected memory leaks' "$scratch"/worker.log.*
echo "no leak in $checked workers"
