#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace unpoint::front {

/// For nvptx64, Clang passes a struct through `...` as its separate fields, yet `va_arg` reads it back whole, with its
/// own alignment and padding. This consumer, which must come before the code generator, recasts each such argument as
/// a struct whose only field has the size and alignment of the whole.
std::unique_ptr<clang::ASTConsumer> keepVariadicRecordsWhole();

} // namespace unpoint::front
