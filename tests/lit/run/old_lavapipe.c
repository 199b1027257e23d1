// Debian 12's lavapipe ends loops after 65,535 iterations. It is never used without a word.
// REQUIRES: old-lavapipe
// DEFINE: %{run} = %unpoint run %s --entry k --threads 1 --workgroup-size 1 --arg out=zeros:4 --arg n=100000

// RUN: %old-lavapipe %exits 1 %{run} | FileCheck %s --check-prefix=REFUSED
// REFUSED: error: no Vulkan device can be trusted: this lavapipe may end loops

// RUN: %old-lavapipe %exits 0 %{run} --device lavapipe | FileCheck %s --check-prefix=INSISTED
// INSISTED: warning: this lavapipe may end loops

// Left to itself, `run` finds a driver that gets the right answer.
// RUN: env -u VK_DRIVER_FILES %{run} | FileCheck %s
// CHECK: out: uint32[1] = 1005456295
// RUN: env -u VK_DRIVER_FILES %unpoint devices | FileCheck %s --check-prefix=LIST
// LIST: used only with --device
// LIST: SwiftShader

// A number means the same device to `run` as to `devices`.
// RUN: env -u VK_DRIVER_FILES %unpoint devices | sed -n 's/^1: //p' > %t.listed
// RUN: env -u VK_DRIVER_FILES %{run} --device 1 | grep -Ff %t.listed

void k(unsigned *out, unsigned n) {
  unsigned x = 1;
  while (n--) x = x * 5 + (x >> 7);
  *out = x;
}
