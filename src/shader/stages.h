// The operations of vertex and fragment stages, and the verifier's rules for them.
#pragma once

#include "core/stages.h"
#include "shader/module.h"

namespace unpoint::shader {

/// Whether `immediate` is the index of an input or an output of the entry point.
inline bool namesStageVariable(Op op) { return op == Op::Input || op == Op::Output; }

/// A scalar or a vector. For distances, that of one of them.
Type typeOf(const StageVariable &variable);

/// Whether an instruction of the entry point, or of a function that it calls, passes the test.
bool anyInstruction(const Module &module, const Entry &entry, bool (*test)(const Module &, const Instruction &));

/// Whether it needs a writable buffer or texture.
bool writesResource(const Module &module, const Instruction &instruction);

/// Gives every render target four lanes, with 0 for the colours that it lacks and 1 for its alpha. WebGPU refuses a
/// format with more channels than the shader writes, and Vulkan leaves them undefined.
void widenRenderTargets(Module &module);

/// Needs a sound instruction of a function that the entry point reaches. Throws `BrokenRule`.
void checkInStage(const Module &module, const Entry &entry, FunctionId function, const Instruction &instruction);

} // namespace unpoint::shader
