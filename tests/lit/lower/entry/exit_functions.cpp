// No kernel ends the program, so what is left for its end gets a warning, unless it only tidies up.
// RUN: %unpoint compile %s -o %t.spv --entry k 2>&1 | FileCheck %s --implicit-check-not=warning
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Report {
  int seen = 1;
  // CHECK-DAG: exit_functions.cpp:[[@LINE+1]]:15: warning: what this leaves for the end of the program is never run
  ~Report() { printf("%d\n", seen); }
};

static int last;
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
