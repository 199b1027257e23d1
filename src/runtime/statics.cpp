#include "runtime/statics.h"

#include "abi/error.h"

#include <algorithm>

namespace unpoint::runtime {

using Use = StaticVariable::Use;

void Statics::bringTo(const EntryPoint &entry, const std::shared_ptr<device::Buffer> &buffer, device::Queue &queue) {
  for (const StaticVariable &variable : entry.statics) {
    const State &state = states[variable.symbol];
    const auto refuse = [&](const std::string &earlier, const std::string &withCopies) {
      fail("'", earlier, "' and '", entry.name, "' both use the static '", variable.name, "', but each invocation of '",
           withCopies, "' has its own; mark it UNPOINT_DISPATCH to share it, or thread_local");
    };
    // A kernel's private statics are known to start afresh when it is launched again.
    const auto isOther = [&](const std::string &writer) { return variable.use == Use::Shared || writer != entry.name; };
    const auto writer = std::ranges::find_if(state.privateWriters, isOther);
    if (variable.use != Use::OwnCopyWritten && writer != state.privateWriters.end()) refuse(*writer, *writer);
    if (variable.use != Use::Shared && state.place) refuse(state.sharer, entry.name);
  }
  for (const StaticVariable &variable : entry.statics) {
    State &state = states[variable.symbol];
    if (variable.use == Use::OwnCopyWritten) state.privateWriters.insert(entry.name);
    if (variable.use != Use::Shared) continue;
    const device::BufferView place = device::BufferView(buffer).part(variable.offset, variable.size);
    if (state.place && state.place->buffer != buffer) queue.copy(place, *state.place);
    state.place = place;
    state.sharer = entry.name;
  }
}

} // namespace unpoint::runtime
