// No kernel ends the program, so what is left for its end gets a warning, unless it only tidies up.
// RUN: %unpoint compile %s -o %t.spv --entry k 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %unpoint compile %s -o %t.spv --entry late 2>&1 | FileCheck %s --check-prefix=LATE
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Report {
  int seen = 1;
  // CHECK-DAG: exit_functions.cpp:[[@LINE+1]]:15: warning: what this leaves for the end of the program is never run
  ~Report() { printf("%d\n", seen); }
};

struct Closer {
  void (*action)() = nullptr;
  // LATE: exit_functions.cpp:[[@LINE+1]]:{{[0-9]+}}: warning: what this leaves for the end
  ~Closer() { action(); }
};

static int last;
// CHECK-DAG: exit_functions.cpp:[[@LINE+1]]:{{[0-9]+}}: warning: an initializer or a destructor that may come here
static void finish() { puts("done"); }
[[gnu::used, gnu::section(".fini_array")]] static void (*const at_end)() = finish;
static void forget() { last = 0; }
// CHECK-DAG: exit_functions.cpp:[[@LINE+1]]:{{[0-9]+}}: warning: what this leaves for the end
__attribute__((destructor)) static void farewell() { printf("%d\n", last); }

void k(int *out) {
  static Report report;
  static const std::vector<int> table(3, 1);
  // CHECK-DAG: exit_functions.cpp:[[@LINE+1]]:3: warning: what this leaves for the end
  atexit(forget);
  *out = last = report.seen + table[*out];
}

void late(int *out) {
  static Closer closer;
  closer.action = [] { putchar('.'); };
}
