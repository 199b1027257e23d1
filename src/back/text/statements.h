#pragma once

#include "back/text/language.h"
#include "back/text/source_lines.h"

namespace unpoint::back::text {

/// The whole definition of one of the functions that `entry` reaches, or of the entry point itself.
/// `sourceLines` is null unless statements are to have comments.
std::string writeFunction(Language &language, const Entry &entry, FunctionId id, SourceLines *sourceLines);

} // namespace unpoint::back::text
