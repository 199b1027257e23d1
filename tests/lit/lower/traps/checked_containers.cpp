// RUN: %unpoint run %s -D_GLIBCXX_DEBUG --entry k --threads 1 --arg out=zeros:4 --arg size=1
// RUN: %exits 1 %unpoint run %s -D_GLIBCXX_DEBUG --entry k --threads 1 --arg out=zeros:4 --arg size=0 2>&1 | FileCheck %s
#include <vector>

extern "C" void k(int *out, int size) {
  const std::vector<int> numbers(size);
  // CHECK: checked_containers.cpp:[[@LINE+1]]:{{.*}} a checked container or iterator was misused
  *out = numbers.front();
}
