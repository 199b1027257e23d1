#pragma once

#include "front/unit.h"

namespace clang {
class CodeGenerator;
}

namespace unpoint::front {

/// The external functions of the generator's finished module, described from their declarations.
std::vector<Candidate> candidatesOf(clang::CodeGenerator &generator, const SourceOptions &options);

} // namespace unpoint::front
