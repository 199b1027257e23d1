// What a driver may come to know of a value, once it has inlined every call and unrolled any loop.
#pragma once

#include "shader/module.h"

namespace unpoint::shader {

/// Each says less than the one before.
enum class Foresight : uint8_t {
  Opaque,   ///< it comes from an input, so it is never a constant
  Ordinary, ///< it may be a constant, but no float that is zero, infinite or NaN
  Any,
};

/// Whether a float with these bits is zero, infinite or NaN.
bool isSpecial(Scalar scalar, uint64_t bits);

class Foresights {
public:
  Foresights(const Module &module, const Entry &entry);

  /// Nothing is known of a value that was added since.
  Foresight of(FunctionId function, ValueId value) const;

private:
  bool visit(FunctionId id);
  Foresight ofResult(FunctionId id, const Instruction &instruction) const;

  const Module &module;
  std::map<FunctionId, std::vector<Foresight>> values;
  std::map<FunctionId, Foresight> results;
  std::vector<Foresight> variables;
};

} // namespace unpoint::shader
