#include "driver/shadows.h"

#include "core/stages.h"
#include "core/textures.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace unpoint::driver {
namespace {

/// Completes "argument 'x' of 'k' ...". Empty if it can have a shadow.
std::string_view obstacleToShadow(const Argument &argument, bool isOutput) {
  using Kind = Argument::Kind;
  if (argument.kind() == Kind::Buffer) return {};
  if (isOutput) return "is not a buffer";
  if (argument.kind() == Kind::Value) return {};
  if (argument.kind() != Kind::Texture) return "is not a buffer, a value or a texture";
  const TextureType &type = argument.texture().type;
  if (isWritable(type)) return "is a texture that can be written";
  if (type.kind == TexelKind::Signed || type.kind == TexelKind::Unsigned) return "holds integers";
  return isCube(type.dimension) || type.isMultisampled ? "is a cube or has several samples" : "";
}

/// The positions of the arguments that one option names.
std::set<size_t> argumentsNamed(std::span<const std::string> names, std::string_view option, const Signature &entry,
                                Diagnostics &diagnostics) {
  std::set<size_t> found;
  for (const std::string &name : names) {
    const std::optional<size_t> index = findArgument(entry, name);
    if (!index || entry.arguments[*index].isAbsent) {
      const auto known = llvm::map_range(entry.arguments, [](const Argument &argument) { return argument.name; });
      diagnostics.usageError(concat(option, ": '", entry.name, "' has no argument '", name, "'; it takes (",
                                    llvm::join(known, ", "), ")"));
    } else if (const std::string_view obstacle = obstacleToShadow(entry.arguments[*index], option == "--of");
               !obstacle.empty()) {
      diagnostics.usageError(concat(option, ": argument '", name, "' of '", entry.name, "' ", obstacle));
    } else {
      found.insert(*index);
    }
  }
  return found;
}

Argument shadowFor(const Shadow &shadow, const Signature &entry) {
  const Argument &original = entry.arguments[shadow.argument];
  const std::string name = unusedArgumentName(
      entry, concat('d', shadow.derivative ? concat(shadow.derivative + 1) : "", '_', original.name));
  if (original.kind() == Argument::Kind::Texture) {
    const Data channel{{DataType::Kind::Float, sizeof(float)}, sizeof(float), {{Field::Kind::Float}}};
    return {.name = name, .type = "float *", .form = BufferArgument{.element = channel, .shadow = shadow}};
  }
  return {.name = name,
          .type = original.kind() == Argument::Kind::Value ? original.type + " *" : original.type,
          .form = BufferArgument{.element = original.data(), .shadow = shadow}};
}

void addShadowsOf(uint32_t order, const Derivative &derivative, Signature &entry, Diagnostics &diagnostics) {
  const std::set<size_t> outputs = argumentsNamed(derivative.of, "--of", entry, diagnostics);
  const std::set<size_t> inputs = argumentsNamed(derivative.wrt, "--wrt", entry, diagnostics);
  const bool isForward = derivative.mode == Derivative::Mode::Forward;
  const auto isAbsent = [](const Argument &argument) { return argument.isAbsent; };
  const auto present = static_cast<uint32_t>(llvm::find_if(entry.arguments, isAbsent) - entry.arguments.begin());
  auto end = present;
  for (uint32_t index = 0; index < present; ++index) {
    const Shadow shadow{.argument = index,
                        .derivative = order,
                        .isSeed = (isForward ? inputs : outputs).contains(index),
                        .isResult = (isForward ? outputs : inputs).contains(index)};
    if (shadow.isSeed || shadow.isResult)
      entry.arguments.insert(entry.arguments.begin() + end++, shadowFor(shadow, entry));
  }
}

} // namespace

void addShadows(Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  for (const auto [order, derivative] : llvm::enumerate(request.options.specialization.derivatives)) {
    for (Signature &entry : request.result.signatures) {
      if (diagnostics.failed()) return;
      if (derivative.of.empty() || derivative.wrt.empty())
        diagnostics.usageError("--differentiate needs outputs and inputs: --of A[,B...] --wrt A[,B...]");
      else if (!abilitiesOf(entry.stage).isDifferentiable)
        diagnostics.error(entry.position, concat("'", entry.name, "' is a ", nameOf(entry.stage),
                                                 " function, and only kernels can be differentiated"));
      else
        addShadowsOf(order, derivative, entry, diagnostics);
    }
  }
}

} // namespace unpoint::driver
