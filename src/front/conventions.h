// Each triple has its own way to pass and return structs, unions and vectors: x86-64, which rustc compiles for, cuts
// small ones into words, and nvptx64 does not.
#pragma once

#include "front/unit.h"

namespace unpoint::front {

/// A function that one unit calls in one way, and a unit of another triple defines in another.
struct Crossing {
  std::string bridge, definition; ///< symbols
  llvm::Triple callerTriple, calleeTriple;
};

/// Makes each such caller call a bridge, which is only declared. Needs the units' own triples.
std::vector<Crossing> findCrossings(std::span<const Unit> units);

/// Defines the bridges once the units are linked. Each translates the call, or else is an error if it is reached.
void buildBridges(llvm::Module &linked, llvm::ArrayRef<Crossing> crossings);

} // namespace unpoint::front
