// Types and headers are the host's, although the triple is not.
// RUN: %unpoint inspect %s --entry k | FileCheck %s
// RUN: clang -std=c++20 -fsyntax-only -I %S/../../../guest/include %s
// CHECK: k: workgroup size
#include <unpoint/gpu.h>

#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

struct Bits {
  char a;
  int b : 3;
  int : 0;
  long c : 40;
  short d : 9;
};

static_assert(sizeof(Bits) == 16 && alignof(Bits) == 8);
static_assert(sizeof(uintptr_t) == 8 && sizeof(wchar_t) == 4 && alignof(__int128) == 16);
static_assert(sizeof(long double) == 16 && alignof(std::max_align_t) == 16 && sizeof(_BitInt(200)) == 32);
static_assert(std::is_same_v<int64_t, long> && std::is_same_v<decltype(INT64_C(1)), long>);
static_assert(std::is_same_v<__INT64_TYPE__, int64_t> && std::atomic<int>::is_always_lock_free);

void k() {}
