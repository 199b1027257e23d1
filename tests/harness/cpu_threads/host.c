// Runs a kernel in MSL or DXIL on the CPU, with a thread for each invocation of a workgroup, and one workgroup after
// another.
//
//   PROGRAM GROUPS_X GROUPS_Y GROUPS_Z SIZE_X SIZE_Y SIZE_Z SIMD_WIDTH [SLOT FILE]...
//
// Each file is mapped as the buffer in that slot, so the kernel's writes land in it. The width is 0 for a kernel
// without SIMD operations.
#include "host.h"
#include "simd_host.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SLOTS = 64 };

static void *buffers[SLOTS];
static uint32_t lengths[SLOTS], groups[3], size[3];
static pthread_barrier_t barrier, between_groups;

uint32_t unpoint_host_local_index(void) { return self; }
uint32_t unpoint_host_buffer_bytes(uint32_t slot) { return lengths[slot]; }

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

static void invoke(uint32_t group) {
  uint32_t inputs[INPUTS][3], local = self;
  for (int dim = 0; dim < 3; local /= size[dim], group /= groups[dim], dim++) {
    inputs[LOCAL_ID][dim] = local % size[dim];
    inputs[GROUP_ID][dim] = group % groups[dim];
    inputs[GLOBAL_ID][dim] = inputs[GROUP_ID][dim] * size[dim] + inputs[LOCAL_ID][dim];
    inputs[GROUP_COUNT][dim] = groups[dim];
  }
  if (simd_width) {
    inputs[SIMD_SIZE][0] = simd_width;
    inputs[SIMD_LANE][0] = self % simd_width;
    inputs[SIMD_ID][0] = self / simd_width;
    inputs[SIMD_COUNT][0] = (size[0] * size[1] * size[2] - 1) / simd_width + 1;
  }
  unpoint_host_invoke(buffers, inputs);
  if (simd_width) set_state(ELSEWHERE);
}

static void *run_thread(void *index) {
  self = (uint32_t)(uintptr_t)index;
  for (uint32_t group = 0; group < groups[0] * groups[1] * groups[2]; group++) {
    if (simd_width) set_state(RUNNING);
    if (simd_width) pthread_barrier_wait(&between_groups);
    invoke(group);
    pthread_barrier_wait(&between_groups);
  }
  return NULL;
}

static void map_buffer(uint32_t slot, const char *path) {
  const int file = open(path, O_RDWR);
  require(slot < SLOTS && file >= 0, "no such slot or file");
  lengths[slot] = lseek(file, 0, SEEK_END);
  buffers[slot] = mmap(NULL, lengths[slot], PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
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
  pthread_barrier_init(&between_groups, NULL, count);
  for (uintptr_t index = 0; index < count; index++)
    require(!pthread_create(&threads[index], NULL, run_thread, (void *)index), "cannot start a thread");
  for (uintptr_t index = 0; index < count; index++) pthread_join(threads[index], NULL);
  return 0;
}
