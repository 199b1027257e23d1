// Vertex and fragment stages in C and C++, as <unpoint/stage.h> marks them.
#pragma once

#include "front/unit.h"

#include <clang/AST/Decl.h>

namespace unpoint::front {

/// `Compute` for a function that is not marked as a stage.
Stage stageOf(const clang::FunctionDecl &function);

/// Whether a stage's parameter is an input, and not an argument that the host supplies.
bool isStageInput(const clang::ParmVarDecl &parameter);

/// Describes the stage's inputs and outputs, or says what keeps it from being one. If `isChosen`, also adds a function
/// of the form that front.h asks for to the module, under the candidate's symbol.
void describeStage(Candidate &candidate, const clang::FunctionDecl &function, llvm::Function &code, bool isChosen);

/// Removes the calls that Clang makes of each marked member and parameter, which would keep them in memory.
void dropMarks(llvm::Module &module);

} // namespace unpoint::front
