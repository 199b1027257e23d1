// The part of host.c that makes threads act as the lanes of SIMD groups.
//
// A thread's place is the line and turn of each call and loop that it is in, and then the line of its operation. Once
// no lane of a group runs, those at the earliest place go on together, as they would in step.
#include <pthread.h>
#include <stdint.h>

enum { MAX_THREADS = 1024, MAX_WIDTH = 64, MAX_PLACE = 256 };
enum State { ELSEWHERE, RUNNING, WAITING }; // elsewhere: at a threadgroup's barrier, or finished

static struct Lane {
  enum State state;
  const uint32_t *place;
  uint32_t length;
  uint32_t offer;
  uint32_t *offers;
  uint64_t active;
} lanes[MAX_THREADS];

static uint32_t simd_width;
static _Thread_local uint32_t self;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;

_Thread_local uint32_t unpoint_host_place[MAX_PLACE], unpoint_host_length;

static int compare_places(const struct Lane *a, const struct Lane *b) {
  for (uint32_t at = 0; at < a->length && at < b->length; at++)
    if (a->place[at] != b->place[at]) return a->place[at] < b->place[at] ? -1 : 1;
  return (int)a->length - (int)b->length;
}

static void open_earliest(struct Lane *group) {
  const struct Lane *earliest = 0;
  for (uint32_t n = 0; n < simd_width; n++) {
    if (group[n].state == RUNNING) return;
    if (group[n].state == WAITING && (!earliest || compare_places(&group[n], earliest) < 0)) earliest = &group[n];
  }
  uint64_t active = 0;
  for (uint32_t n = 0; n < simd_width; n++)
    if (group[n].state == WAITING && !compare_places(&group[n], earliest)) active |= 1ULL << n;
  for (uint32_t n = 0; n < simd_width; n++) {
    if (!(active >> n & 1)) continue;
    for (uint32_t other = 0; other < simd_width; other++)
      group[n].offers[other] = active >> other & 1 ? group[other].offer : 0xdeadbeef;
    group[n].active = active;
    group[n].state = RUNNING;
  }
  pthread_cond_broadcast(&opened);
}

static void set_state(enum State state) {
  pthread_mutex_lock(&mutex);
  lanes[self].state = state;
  open_earliest(&lanes[self - self % simd_width]);
  while (lanes[self].state == WAITING) pthread_cond_wait(&opened, &mutex);
  pthread_mutex_unlock(&mutex);
}

uint32_t unpoint_host_lane(void) { return self % simd_width; }

/// Fills `offers`, and returns a bit for each active lane.
uint64_t unpoint_host_exchange(uint32_t offer, uint32_t offers[MAX_WIDTH]) {
  struct Lane *lane = &lanes[self];
  lane->place = unpoint_host_place;
  lane->length = unpoint_host_length;
  lane->offer = offer;
  lane->offers = offers;
  set_state(WAITING);
  return lane->active;
}
