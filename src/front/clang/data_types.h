#pragma once

#include "unpoint/data_type.h"

#include <clang/AST/ASTContext.h>

namespace unpoint::front {

/// The members of a class's bases count as its own. A class with virtual functions is opaque.
DataType dataTypeOf(clang::QualType type, const clang::ASTContext &ast);

} // namespace unpoint::front
