// The inputs and outputs of vertex and fragment functions: attributes, varyings, render targets and built-ins.
#pragma once

#include "core/stages.h"
#include "front/air/metadata.h"

#include <llvm/IR/IRBuilder.h>

namespace unpoint::front::air {

enum class Direction : uint8_t { In, Out };

/// Whether a parameter, or a member of the result, of this kind is a variable of the stage.
bool isStageVariable(llvm::StringRef kind, Stage stage, Direction direction);

/// Takes such a parameter or member. None if no variable can have this type, or its location is not settled.
std::optional<StageVariable> stageVariableFor(const Parameter &description, llvm::Type &type);

// A variable's numbers have 32 bits. These convert from and to the function's own types.
llvm::Value *loadInput(llvm::IRBuilderBase &builder, llvm::Value *variable, llvm::Type *type);
void storeOutput(llvm::IRBuilderBase &builder, llvm::Value *variable, llvm::Value *value, bool isSigned);

} // namespace unpoint::front::air
