#include "runtime/statics.h"

#include "abi/error.h"

namespace unpoint::runtime {

using Use = StaticVariable::Use;

void Statics::bringTo(const EntryPoint &entry, const std::shared_ptr<device::Buffer> &buffer, device::Queue &queue,
                      StoredPointers &pointers) {
  for (const StaticVariable &variable : entry.statics) {
    const State &state = states[variable.symbol];
    const auto refuseAfter = [&](const std::string &writer) {
      if (!writer.empty() && writer != entry.name)
        fail("'", writer, "' and '", entry.name, "' both use the static '", variable.name,
             "', but invocations have their own copies of it; mark it UNPOINT_DISPATCH to share it, or thread_local");
    };
    if (variable.use != Use::OwnCopyWritten) refuseAfter(state.privateWriter);
    if (variable.use != Use::Shared) refuseAfter(state.sharer);
  }
  for (const StaticVariable &variable : entry.statics) {
    State &state = states[variable.symbol];
    if (variable.use == Use::OwnCopyWritten) state.privateWriter = entry.name;
    if (variable.use != Use::Shared) continue;
    const device::BufferView place = device::BufferView(buffer).part(variable.offset, variable.size);
    if (state.place && state.place->buffer != buffer) {
      queue.copy(place, *state.place);
      pointers.noteOverwritten(place);
      pointers.noteCopied(place, *state.place);
    }
    state.place = place;
    state.sharer = entry.name;
  }
}

} // namespace unpoint::runtime
