// One module of AIR, whether it came from a library or from a file of its own.
#pragma once

#include "front/air/metadata.h"
#include "front/air/request.h"

namespace unpoint::front::air {

/// Whether the function is wanted, and under which name.
using Choice = llvm::function_ref<std::optional<std::string>(const Entry &entry)>;

/// Returns a candidate for each entry point that is wanted, and leaves the module as front.h describes it.
std::vector<Candidate> translate(llvm::Module &module, Choice choice, const Request &request);

/// The same entry points, with their absent arguments last, for `inspect`. Bodies are read only if there are function
/// constants. The module is of no use afterwards.
std::vector<Signature> describe(llvm::Module &module, Choice choice, const Request &request);

} // namespace unpoint::front::air
