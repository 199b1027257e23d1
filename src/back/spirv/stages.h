// The inputs, outputs and modes of vertex and fragment stages.
#pragma once

#include "back/spirv/operations.h"

namespace unpoint::back::spirv {

struct StageNeeds {
  std::set<spv::Capability> capabilities;
  std::set<std::string_view> extensions;
};
StageNeeds stageNeeds(const shader::Module &module);

/// Declares a variable for each input and output, and lists them in `context`.
void declareStageVariables(EntryContext &context);

void writeStageModes(EntryContext &context, Word function);

/// An `input`, whose value it returns, or an `output`.
Word accessStageVariable(EntryContext &context, const shader::Instruction &instruction, const Words &operands);

} // namespace unpoint::back::spirv
