#pragma once

#include <clang/Basic/LangStandard.h>

#include <span>
#include <string>
#include <vector>

namespace unpoint::front {

/// The command line of `clang -cc1`, without the input. It is written out here because Clang's driver takes longer to
/// look for tool chains than a small kernel takes to compile. `flags` have passed `checkSourceFlags`.
std::vector<std::string> frontendArguments(clang::Language language, std::span<const std::string> flags);

/// Where the headers of the language, of the system and of Unpoint are, in the order of search.
std::vector<std::string> systemHeaderFolders(clang::Language language);

} // namespace unpoint::front
