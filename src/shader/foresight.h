// What a driver may come to know of a value, once it has inlined every call and unrolled any loop.
#pragma once

#include "shader/value_flow.h"

namespace unpoint::shader {

/// Each says less than the one before.
enum class Foresight : uint8_t {
  Opaque,   ///< it comes from an input, so it is never a constant
  Ordinary, ///< it may be a constant, but no float that is zero, infinite or NaN
  Any,
};

/// Whether a float with these bits is zero, infinite or NaN.
bool isSpecial(Scalar scalar, uint64_t bits);

class Foresights final : public ValueFlow<Foresight> {
public:
  Foresights(const Module &module, const Entry &entry) : ValueFlow(module) { solve(entry); }

private:
  Foresight ofConstant(Scalar scalar, uint64_t bits) const override;
  Foresight ofComputed(FunctionId function, const Instruction &instruction) const override;
  Foresight ofLoad(FunctionId function, const Instruction &load, Foresight held) const override;
};

} // namespace unpoint::shader
