#pragma once

#include "front/clang/wanted_functions.h"

namespace unpoint::front {

/// The external functions of the generator's finished module, described from their declarations.
std::vector<Candidate> candidatesOf(clang::CodeGenerator &generator, const SourceOptions &options,
                                    const WantedFunctions &wanted);

/// Notes the source's type on each variable that the host fills.
void describeHostVariables(clang::CodeGenerator &generator);

} // namespace unpoint::front
