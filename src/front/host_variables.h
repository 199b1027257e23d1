// Global variables whose memory or size the host gives, as CUDA has them.
#pragma once

#include "front/front.h"

namespace unpoint::front {

/// The attribute of a variable that is a buffer argument of each kernel that reaches it. Its value names the argument.
inline constexpr llvm::StringLiteral hostVariableMark = "unpoint-host-variable";

/// The attribute of a kernel that may call any function whose address another kernel has taken.
inline constexpr llvm::StringLiteral callsForeignMark = "unpoint-calls-foreign-addresses";

/// The attribute in which `noteHostVariableType` leaves its note. Only this build of the compiler can read that.
inline constexpr llvm::StringLiteral hostVariableTypeMark = "unpoint-host-variable-type";

/// Without this, the variable's argument is opaque.
void noteHostVariableType(llvm::GlobalVariable &variable, const std::string &spelling, const Data &data);

/// Appends an argument that the source does not name. `name` is lengthened until no other has it.
void addBuffer(Signature &signature, std::string name, BufferArgument buffer, std::string type = "void *");

/// Makes all workgroup arrays that are only declared start at one place, with the specialization's size.
void defineDynamicShared(llvm::Module &module, const Specialization &specialization);

/// Appends those variables to the kernels' signatures, and then the spare buffers. Makes values of the
/// specialization's `addressArguments`.
void addHostVariables(llvm::Module &module, std::span<Kernel> kernels, const Specialization &specialization);

} // namespace unpoint::front
