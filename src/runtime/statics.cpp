#include "runtime/statics.h"

#include "abi/error.h"

#include <algorithm>

namespace unpoint::runtime {

using Use = StaticVariable::Use;

void Statics::bringTo(const EntryPoint &entry, const std::shared_ptr<device::Buffer> &buffer, device::Queue &queue,
                      std::vector<Diagnostic> &warnings) {
  for (const StaticVariable &variable : entry.statics) {
    State &state = states[variable.symbol];
    const auto refuse = [&](const std::string &earlier, const std::string &withCopies) {
      fail("'", earlier, "' and '", entry.name, "' both use the static '", variable.name, "', but each invocation of '",
           withCopies, "' has its own; mark it UNPOINT_DISPATCH to share it, or thread_local");
    };
    // Where all invocations write one, they would race on a CPU, so a kernel may well rely on its starting afresh.
    const auto isOther = [&](const std::string &writer) { return variable.use == Use::Shared || writer != entry.name; };
    const auto writer = std::ranges::find_if(state.privateWriters, isOther);
    if (variable.use != Use::OwnCopyWritten && writer != state.privateWriters.end()) refuse(*writer, *writer);
    if (variable.use != Use::Shared && state.place) refuse(state.sharer, entry.name);
    if (variable.use == Use::OwnCopyRead && !state.privateWriters.empty() && !std::exchange(state.isWarnedOf, true))
      warnings.push_back(
          {.severity = Severity::Warning,
           .position = entry.position,
           .message = concat('\'', entry.name, "' does not see what its earlier launches wrote to the static '",
                             variable.name, "'; mark it UNPOINT_DISPATCH to keep that, or thread_local")});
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
