// DEFINE: %{run} = %unpoint run %s --entry k --threads 64 --arg out=zeros:256
// RUN: %{run} --arg which=0
// RUN: not %{run} --arg which=1 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not %{run} --arg which=2 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not %{run} --arg which=2 -O0 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not %{run} --arg which=3 2>&1 | FileCheck %s --check-prefix=OPTIONAL
// RUN: not %{run} --arg which=4 --max-recursion 8 2>&1 | FileCheck %s --check-prefix=DEEP
// RUN: %{run} --arg which=4 --max-recursion 10

// Without a record the invocation still stops, and the others still get past the barrier.
// RUN: %{run} --arg which=1 --traps=ignore --save out=%t.bin
// RUN: od -An -td4 -N16 %t.bin | FileCheck %s --check-prefix=IGNORED
// IGNORED: 2 2 0 2
#include <unpoint/gpu.h>

#include <array>
#include <cassert>
#include <optional>

[[gnu::noinline]] static void require(bool holds) {
  // ASSERT: traps.cpp:[[@LINE+1]]:{{.*}} assertion failed: holds && "{braces}"
  assert(holds && "{braces}");
}

// DEEP: traps.cpp:[[@LINE+1]]:{{.*}} recursion is more than 8 calls deep
[[gnu::noinline]] static int descend(int depth) { return depth ? descend(depth - 1) * depth ^ 5 : 1; }

extern "C" void k(int *out, int which) {
  const uint32_t id = unpoint_global_id(0);
  require(which != 1 || id != 2);
  const std::array<int, 2> pair = {1, 1};
  // LIBRARY: traps.cpp:[[@LINE+1]]:{{.*}} std::out_of_range was thrown
  out[id] = pair.at(which == 2 ? id : 0);
  // OPTIONAL: traps.cpp:[[@LINE+1]]:{{.*}} std::bad_optional_access was thrown
  const int step = (which == 3 ? std::nullopt : std::optional(1)).value();
  unpoint_barrier();
  out[id] += which == 4 ? descend(which + 5) : step;
}
