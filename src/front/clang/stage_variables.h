#pragma once

#include "unpoint/interface.h"

#include <clang/AST/Decl.h>

namespace unpoint::front {

/// A variable of a stage, and where its numbers lie in the parameter or result that it is a part of.
struct StagePart {
  StageVariable variable;
  std::vector<Field> numbers;
};

struct StageParts {
  std::vector<StagePart> parts;
  std::string obstacle; ///< why the type cannot pass between stages, if it cannot
};

/// Whether it has a mark that only an input or an output can have.
bool hasStageMark(const clang::Decl &declaration);

/// Takes apart a parameter of a stage, or the result of the stage's function.
StageParts stagePartsOf(const clang::DeclaratorDecl &declaration, Stage stage);

} // namespace unpoint::front
