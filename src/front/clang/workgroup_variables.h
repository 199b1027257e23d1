#pragma once

namespace clang {
class CodeGenerator;
}

namespace unpoint::front {

/// Clang fills every static with zeros. This makes a workgroup variable undefined unless the source initializes it, so
/// that only those cost anything.
void dropImplicitZeros(clang::CodeGenerator &generator);

} // namespace unpoint::front
