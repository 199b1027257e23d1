// A library that runs kernels on the CPU, with a fibre for each invocation and one workgroup after another. It defines
// the symbols of <unpoint/gpu.h> and <unpoint/derivative.h> that the kernels use, for doubles.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <ucontext.h>

enum { MAX_ARGUMENTS = 8, MAX_WORKGROUP_SIZE = 32, SUBGROUP_SIZE = 4, STACK_BYTES = 1 << 16, MAX_HELD = 1 << 16 };

typedef void Kernel(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

typedef struct {
  ucontext_t context;
  bool is_done;
  double offered; // to its subgroup
  _Alignas(16) char stack[STACK_BYTES];
} Fibre;

typedef struct {
  Kernel *kernel;
  const uintptr_t *arguments, *sizes;
  uint32_t groups, group_size, group, local_id, held_count;
  bool is_centre;
  ucontext_t scheduler;
  Fibre fibres[MAX_WORKGROUP_SIZE];
  double held[MAX_HELD];
} Dispatch;

static _Thread_local Dispatch *now;

uint32_t unpoint_local_id(uint32_t dim) { return dim ? 0 : now->local_id; }
uint32_t unpoint_group_id(uint32_t dim) { return dim ? 0 : now->group; }
uint32_t unpoint_global_id(uint32_t dim) { return dim ? 0 : now->group * now->group_size + now->local_id; }
uint32_t unpoint_group_size(uint32_t dim) { return dim ? 1 : now->group_size; }
uint32_t unpoint_global_size(uint32_t dim) { return dim ? 1 : now->groups * now->group_size; }
uint32_t unpoint_subgroup_size(void) { return SUBGROUP_SIZE; }
uint32_t unpoint_subgroup_lane(void) { return now->local_id % SUBGROUP_SIZE; }
void unpoint_barrier(void) { swapcontext(&now->fibres[now->local_id].context, &now->scheduler); }

uint32_t unpoint_length(const void *pointer, uint32_t element_size) {
  for (int n = 0; n < MAX_ARGUMENTS; n++) {
    const uintptr_t offset = (uintptr_t)pointer - now->arguments[n];
    if (offset < now->sizes[n]) return (now->sizes[n] - offset) / element_size;
  }
  return 0;
}

// The whole workgroup must reach a subgroup's operation.
static void gather(double value, double lanes[SUBGROUP_SIZE]) {
  now->fibres[now->local_id].offered = value;
  unpoint_barrier();
  for (int n = 0; n < SUBGROUP_SIZE; n++) lanes[n] = now->fibres[now->local_id - unpoint_subgroup_lane() + n].offered;
  unpoint_barrier();
}

double unpoint_subgroup_shuffle_f64(double value, uint32_t lane) {
  double lanes[SUBGROUP_SIZE];
  gather(value, lanes);
  return lanes[lane % SUBGROUP_SIZE];
}

double unpoint_subgroup_first_f64(double value) { return unpoint_subgroup_shuffle_f64(value, 0); }

#define COMBINE(name, identity, expression)                                                                            \
  double unpoint_subgroup_##name##_f64(double value, uint32_t span) {                                                  \
    const uint32_t ends[] = {SUBGROUP_SIZE, unpoint_subgroup_lane() + 1, unpoint_subgroup_lane()};                     \
    double lanes[SUBGROUP_SIZE], all = identity;                                                                       \
    gather(value, lanes);                                                                                              \
    for (uint32_t n = 0; n < ends[span]; n++) all = expression;                                                        \
    return all;                                                                                                        \
  }
COMBINE(add, 0, all + lanes[n])
COMBINE(mul, 1, all * lanes[n])
COMBINE(min, __builtin_inf(), all < lanes[n] ? all : lanes[n])
COMBINE(max, -__builtin_inf(), all > lanes[n] ? all : lanes[n])

// Finite differences see no slope in a number that keeps its value from the run at their centre.
double unpoint_stop_gradient_f64(double x) {
  if (now->held_count == MAX_HELD) abort();
  if (now->is_centre) now->held[now->held_count] = x;
  return now->held[now->held_count++];
}

double unpoint_add_slope_f64(double value, double input, double slope) {
  const double distance = input - unpoint_stop_gradient_f64(input);
  return value + distance * unpoint_stop_gradient_f64(slope);
}

static void invoke(void) {
  const uintptr_t *a = now->arguments;
  now->kernel(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
  now->fibres[now->local_id].is_done = true;
}

static void run_workgroup(void) {
  for (Fibre *fibre = now->fibres; fibre < now->fibres + now->group_size; fibre++) {
    getcontext(&fibre->context);
    fibre->context.uc_stack = (stack_t){.ss_sp = fibre->stack, .ss_size = STACK_BYTES};
    fibre->context.uc_link = &now->scheduler;
    fibre->is_done = false;
    makecontext(&fibre->context, invoke, 0);
  }
  for (bool is_running = true; is_running;) {
    is_running = false;
    for (now->local_id = 0; now->local_id < now->group_size; now->local_id++) {
      Fibre *fibre = &now->fibres[now->local_id];
      if (!fibre->is_done) swapcontext(&now->scheduler, &fibre->context);
      is_running |= !fibre->is_done;
    }
  }
}

// Each argument is an address or an integer, and `sizes` are those of the buffers.
void dispatch(Kernel *kernel, const uintptr_t arguments[MAX_ARGUMENTS], const uintptr_t sizes[MAX_ARGUMENTS],
              uint32_t groups, uint32_t group_size, bool is_centre) {
  if (!now) now = calloc(1, sizeof *now);
  if (!now || group_size > MAX_WORKGROUP_SIZE) abort();
  now->kernel = kernel, now->arguments = arguments, now->sizes = sizes;
  now->groups = groups, now->group_size = group_size, now->is_centre = is_centre, now->held_count = 0;
  for (now->group = 0; now->group < groups; now->group++) run_workgroup();
}
