// Runs a Metal kernel on the CPU, with a thread for each invocation and one threadgroup after another.
//
//   PROGRAM GROUPS_X GROUPS_Y GROUPS_Z SIZE_X SIZE_Y SIZE_Z SIMD_WIDTH [SLOT FILE]...
//
// Each file is mapped as the buffer in that slot, so the kernel's writes land in it. The width is 0 for a kernel
// without SIMD operations.
#include "simd_host.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 31 };
enum { GLOBAL_ID, LOCAL_ID, GROUP_ID, GROUP_COUNT, SIMD_SIZE, SIMD_LANE, SIMD_ID, SIMD_COUNT, INPUTS };

// metal.py appends this to the kernel.
void unpoint_host_invoke(void *const *buffers, uint32_t inputs[INPUTS][3]);

static void *buffers[SLOTS];
static uint32_t groups[3], size[3], current_group;
static pthread_barrier_t barrier;

void unpoint_host_barrier(void) {
  if (simd_width) {
    set_state(ELSEWHERE);
    pthread_barrier_wait(&barrier);
    set_state(RUNNING);
  }
  pthread_barrier_wait(&barrier);
}

static void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "error: %s\n", what);
  exit(2);
}

static void *invocation(void *index) {
  uint32_t inputs[INPUTS][3], local = (uint32_t)(uintptr_t)index, group = current_group;
  for (int dim = 0; dim < 3; local /= size[dim], group /= groups[dim], dim++) {
    inputs[LOCAL_ID][dim] = local % size[dim];
    inputs[GROUP_ID][dim] = group % groups[dim];
    inputs[GLOBAL_ID][dim] = inputs[GROUP_ID][dim] * size[dim] + inputs[LOCAL_ID][dim];
    inputs[GROUP_COUNT][dim] = groups[dim];
  }
  self = (uint32_t)(uintptr_t)index;
  if (simd_width) {
    inputs[SIMD_SIZE][0] = simd_width;
    inputs[SIMD_LANE][0] = self % simd_width;
    inputs[SIMD_ID][0] = self / simd_width;
    inputs[SIMD_COUNT][0] = (size[0] * size[1] * size[2] - 1) / simd_width + 1;
  }
  unpoint_host_invoke(buffers, inputs);
  if (simd_width) set_state(ELSEWHERE);
  return NULL;
}

static void map_buffer(uint32_t slot, const char *path) {
  const int file = open(path, O_RDWR);
  require(slot < SLOTS && file >= 0, "no such slot or file");
  buffers[slot] = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(buffers[slot] != MAP_FAILED, "cannot map a buffer");
}

int main(int argc, char **argv) {
  require(argc >= 8 && argc % 2 == 0, "expected seven numbers, then slots and files");
  for (int dim = 0; dim < 3; dim++) groups[dim] = atoi(argv[1 + dim]), size[dim] = atoi(argv[4 + dim]);
  simd_width = atoi(argv[7]);
  for (int at = 8; at < argc; at += 2) map_buffer(atoi(argv[at]), argv[at + 1]);

  static pthread_t threads[MAX_THREADS];
  const uint32_t count = size[0] * size[1] * size[2];
  require(count <= MAX_THREADS, "too many threads");
  pthread_barrier_init(&barrier, NULL, count);
  for (current_group = 0; current_group < groups[0] * groups[1] * groups[2]; current_group++) {
    for (uint32_t index = 0; index < count; index++) lanes[index].state = RUNNING;
    for (uintptr_t index = 0; index < count; index++)
      require(!pthread_create(&threads[index], NULL, invocation, (void *)index), "cannot start a thread");
    for (uintptr_t index = 0; index < count; index++) pthread_join(threads[index], NULL);
  }
  return 0;
}
