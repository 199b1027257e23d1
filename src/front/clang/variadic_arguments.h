#pragma once

#include <clang/AST/ASTConsumer.h>

#include <memory>

namespace unpoint::front {

/// For nvptx64, the caller of a variadic function lays out LLVM's values, one for each field of a struct, yet `va_arg`
/// goes by the size and alignment of the source's type. This consumer, which must come before the code generator, makes
/// both go by those of the canonical type. It recasts each argument that is no plain scalar as bytes of that size and
/// alignment, and takes from `va_arg` any alignment that only a name for the type has.
std::unique_ptr<clang::ASTConsumer> layOutVariadicArguments();

} // namespace unpoint::front
