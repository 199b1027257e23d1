// Function constants. Each is a variable that the host initializes. Constructors copy these into other variables,
// from which the kernel reads, and work out the flags of conditional parameters.
#pragma once

#include "front/air/metadata.h"
#include "front/air/request.h"

namespace unpoint::front::air {

bool hasFunctionConstants(const llvm::Module &module);

/// Gives each constant the value that the options name, or else zero. Returns them in the order of their indices.
/// A division by such a zero then gives some value.
std::vector<FunctionConstant> assignConstants(llvm::Module &module, const Request &request);

/// Those without a value for which Metal would demand one.
std::vector<std::string> missingConstants(const llvm::Module &module, const Options &options);

/// Runs the constructors now, and makes what they set constant. One that cannot be run is left to each invocation.
/// Needs the intrinsics expanded.
void runConstructors(llvm::Module &module);

/// The number at the start of a node: a literal, or a variable that has become constant.
std::optional<uint32_t> settledNumber(Node node);

/// Reports the options that name none of these constants.
void checkConstantOptions(llvm::ArrayRef<FunctionConstant> constants, const Options &options, Diagnostics &diagnostics);

} // namespace unpoint::front::air
