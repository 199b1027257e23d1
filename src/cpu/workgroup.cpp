#include "cpu/workgroup.h"

#include "cpu/pages.h"

#include <algorithm>
#include <deque>
#include <ucontext.h>

namespace unpoint::cpu {
namespace {

struct Invocation {
  enum class State : uint8_t { New, Paused, AtBarrier, Done };

  Size3 localId{};
  State state = State::New;
  std::span<uint8_t> stack;
  ucontext_t context{};
  Bytes variables; ///< its private ones, while another runs
};

using State = Invocation::State;

ucontext_t scheduler;
Invocation *running;
void (*entryPoint)();

void leave(State state) {
  running->state = state;
  swapcontext(&running->context, &scheduler);
}

void start() {
  entryPoint();
  leave(State::Done);
}

class Workgroup {
public:
  Workgroup(const Size3 &size, std::span<const std::span<uint8_t>> variables)
      : size(size), variables(variables), initial(saveVariables()) {
    for (uint32_t index = 0; index < size[0] * size[1] * size[2]; ++index)
      invocations.push_back({{index % size[0], index / size[0] % size[1], index / size[0] / size[1]}});
  }

  void run() {
    for (Invocation &invocation : invocations) invocation.state = State::New;
    const auto isAny = [&](State state) { return std::ranges::count(invocations, state, &Invocation::state) > 0; };
    do {
      const bool passesBarrier = !isAny(State::Paused);
      for (Invocation &invocation : invocations)
        if (!status.site && invocation.state != State::Done && (invocation.state != State::AtBarrier || passesBarrier))
          resume(invocation);
    } while (!status.site && (isAny(State::Paused) || isAny(State::AtBarrier)));
  }

private:
  Bytes saveVariables() const {
    Bytes all;
    for (const std::span<uint8_t> variable : variables) all.insert(all.end(), variable.begin(), variable.end());
    return all;
  }

  void restoreVariables(std::span<const uint8_t> all) const {
    for (const std::span<uint8_t> variable : variables) {
      std::ranges::copy(all.first(variable.size()), variable.begin());
      all = all.subspan(variable.size());
    }
  }

  void begin(Invocation &invocation) {
    constexpr size_t stackBytes = size_t{32} << 20;
    if (freeStacks.empty()) freeStacks.push_back(mapPages(stackBytes));
    invocation.stack = freeStacks.back();
    freeStacks.pop_back();
    getcontext(&invocation.context);
    invocation.context.uc_stack = {.ss_sp = invocation.stack.data(), .ss_size = invocation.stack.size()};
    makecontext(&invocation.context, start, 0);
  }

  void resume(Invocation &invocation) {
    if (invocation.state == State::New) begin(invocation);
    restoreVariables(invocation.state == State::New ? initial : invocation.variables);
    ids.local = invocation.localId;
    for (size_t axis = 0; axis < 3; ++axis) ids.global[axis] = ids.group[axis] * size[axis] + ids.local[axis];
    running = &invocation;
    swapcontext(&scheduler, &invocation.context);
    if (invocation.state == State::Done)
      freeStacks.push_back(invocation.stack);
    else
      invocation.variables = saveVariables();
  }

  Size3 size;
  std::span<const std::span<uint8_t>> variables;
  Bytes initial;
  std::deque<Invocation> invocations;
  std::vector<std::span<uint8_t>> freeStacks;
};

} // namespace

Ids ids;
StatusRecord status;

void barrier() { leave(State::AtBarrier); }

void pause() {
  constexpr unsigned readsInATurn = 1024;
  static unsigned reads = 0;
  if (++reads % readsInATurn == 0) leave(State::Paused);
}

void stop(uint32_t site) {
  status.site = site;
  std::ranges::copy(ids.global, status.globalId);
  leave(State::Done);
  std::abort();
}

void runGrid(void (*kernel)(), const Size3 &groups, const Size3 &workgroupSize,
             std::span<const std::span<uint8_t>> privateVariables) {
  entryPoint = kernel;
  ids.groupCount = groups;
  Workgroup workgroup(workgroupSize, privateVariables);
  auto &[x, y, z] = ids.group;
  for (z = 0; z < groups[2]; ++z)
    for (y = 0; y < groups[1]; ++y)
      for (x = 0; x < groups[0] && !status.site; ++x) workgroup.run();
}

} // namespace unpoint::cpu
