#include "driver/option_names.h"

#include "front/air/constants.h"

namespace unpoint::driver {
namespace {

/// Each name of an argument that the options hold, after its option.
std::vector<std::pair<std::string_view, std::string>> argumentNamesIn(const Options &options) {
  std::vector<std::pair<std::string_view, std::string>> names;
  for (const auto &[one, other] : options.specialization.aliasedArguments) {
    names.emplace_back("--alias", one);
    names.emplace_back("--alias", other);
  }
  for (const std::string &name : options.specialization.nullArguments) names.emplace_back("--null", name);
  for (const std::string &name : options.specialization.viewArguments) names.emplace_back("--view", name);
  for (const std::string &name : options.specialization.largeArguments) names.emplace_back("--large", name);
  for (const auto &[name, bytes] : options.specialization.workgroupArgumentBytes) names.emplace_back("--local", name);
  for (const std::string &name : options.specialization.bufferArguments) names.emplace_back("--buffer", name);
  for (const std::string &name : options.specialization.sameArguments) names.emplace_back("--same", name);
  for (const std::string &name : options.specialization.broadcastArguments) names.emplace_back("--broadcast", name);
  for (const auto &[name, format] : options.specialization.textureFormats) names.emplace_back("--format", name);
  for (const auto &[name, state] : options.specialization.samplerStates) names.emplace_back("--sampler", name);
  return names;
}

} // namespace

void checkArgumentNames(std::span<const Signature> entries, Request &request) {
  for (const auto &[option, name] : argumentNamesIn(request.options)) {
    const auto hasIt = [&](const Signature &entry) { return findArgument(entry, name).has_value(); };
    if (std::ranges::none_of(entries, hasIt))
      request.diagnostics.usageError(concat(option, ": no entry point has an argument '", name, "'"));
  }
}

Result checkOptionNames(const MetalLibrary &library, const Options &options) {
  return serve(options, [&](Request &request) {
    if (options.specialization.constants.empty() && argumentNamesIn(options).empty()) return;
    const Result described = library.inspect();
    // Compiling reports the fault, under the function that has it.
    if (described.status != Status::Done) return;
    checkArgumentNames(described.signatures, request);
    std::vector<FunctionConstant> constants;
    for (const Signature &entry : described.signatures) llvm::append_range(constants, entry.constants);
    front::air::checkConstantOptions(constants, options, request.diagnostics);
  });
}

} // namespace unpoint::driver
