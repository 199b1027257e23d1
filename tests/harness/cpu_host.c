// Runs a kernel on the CPU, with a thread for each invocation and one workgroup after another.
//
//   PROGRAM GROUPS WORKGROUP_SIZE BUFFERS BYTES_EACH <before >after
//
// The kernel is called `k` and takes up to four buffers.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BUFFERS = 4, MAX_WORKGROUP_SIZE = 1024, BUFFER_ALIGNMENT = 128 };

void k(void *, void *, void *, void *);

static void *buffers[MAX_BUFFERS];
static uint32_t workgroup_size, current_group;
static _Thread_local uint32_t local_id;

// A barrier waits for those invocations that have not finished.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static uint32_t unfinished, waiting, openings;

static void open_if_all_wait(void) {
  if (waiting < unfinished) return;
  waiting = 0;
  openings++;
  pthread_cond_broadcast(&opened);
}

uint32_t unpoint_local_id(uint32_t dim) { return dim == 0 ? local_id : 0; }
uint32_t unpoint_group_id(uint32_t dim) { return dim == 0 ? current_group : 0; }
uint32_t unpoint_global_id(uint32_t dim) { return unpoint_group_id(dim) * workgroup_size + unpoint_local_id(dim); }

void unpoint_barrier(void) {
  pthread_mutex_lock(&mutex);
  const uint32_t before = openings;
  waiting++;
  open_if_all_wait();
  while (openings == before) pthread_cond_wait(&opened, &mutex);
  pthread_mutex_unlock(&mutex);
}

// In a kernel each invocation has its own position. The C library's is shared, and the threads would race for it.
char *strtok(char *restrict text, const char *restrict separators) {
  static _Thread_local char *rest;
  return strtok_r(text, separators, &rest);
}

static void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "error: %s\n", what);
  exit(2);
}

static void *invocation(void *id) {
  local_id = (uint32_t)(uintptr_t)id;
  k(buffers[0], buffers[1], buffers[2], buffers[3]);
  pthread_mutex_lock(&mutex);
  unfinished--;
  open_if_all_wait();
  pthread_mutex_unlock(&mutex);
  return NULL;
}

static void run_workgroup(void) {
  static pthread_t threads[MAX_WORKGROUP_SIZE];
  unfinished = workgroup_size;
  for (uintptr_t id = 0; id < workgroup_size; id++)
    require(!pthread_create(&threads[id], NULL, invocation, (void *)id), "cannot start a thread");
  for (uintptr_t id = 0; id < workgroup_size; id++) pthread_join(threads[id], NULL);
}

int main(int argc, char **argv) {
  require(argc == 5, "expected four numbers");
  const uint32_t groups = atoi(argv[1]), count = atoi(argv[3]), bytes = atoi(argv[4]);
  workgroup_size = atoi(argv[2]);
  require(count <= MAX_BUFFERS && workgroup_size <= MAX_WORKGROUP_SIZE, "too many buffers or threads");
  for (uint32_t n = 0; n < count; n++) {
    require(!posix_memalign(&buffers[n], BUFFER_ALIGNMENT, bytes), "out of memory");
    require(fread(buffers[n], 1, bytes, stdin) == bytes, "too little input");
  }
  for (current_group = 0; current_group < groups; current_group++) run_workgroup();
  for (uint32_t n = 0; n < count; n++) fwrite(buffers[n], 1, bytes, stdout);
  return 0;
}
