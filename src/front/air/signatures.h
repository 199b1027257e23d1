// How the host supplies each parameter of an entry point.
#pragma once

#include "front/air/built_ins.h"
#include "front/air/metadata.h"
#include "front/unit.h"

#include <variant>

namespace unpoint::front::air {

struct StageInput {
  size_t index;
};

/// Where a parameter's value comes from: nowhere if it is absent, the argument with this index, or the device.
using Origin = std::variant<std::monostate, size_t, const BuiltIn *, StageInput>;

struct Wiring {
  /// Its arguments are the parameters that the host supplies, then the buffers that argument buffers point to.
  Candidate candidate;
  std::vector<Origin> origins;   ///< for each parameter of the function
  std::vector<unsigned> members; ///< for each output of a stage, which member of the result it is
  std::vector<Argument> absent;
  std::vector<size_t> guessedSizes; ///< the threadgroup arguments that have the default size
};

/// Needs the constructors to have run. The function's body need not have been read.
Wiring wiringOf(const Entry &entry, const Options &options);

/// Why no function of this stage can be compiled. Empty if they can.
std::string obstacleFor(Stage stage);

} // namespace unpoint::front::air
