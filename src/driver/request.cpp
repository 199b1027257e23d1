#include "driver/request.h"

#include "shader/parser.h"
#include "shader/verifier.h"

#include <llvm/Support/MemoryBuffer.h>

#include <bit>

namespace unpoint::driver {
namespace {

void checkOptions(const Options &options, Diagnostics &diagnostics) {
  constexpr uint32_t widestSubgroup = 128;
  if (const uint32_t lanes = options.subgroupSize; lanes && (!std::has_single_bit(lanes) || lanes > widestSubgroup))
    diagnostics.usageError(concat("--subgroup-size must be a power of two up to ", widestSubgroup, ", not ", lanes));
}

} // namespace

Result serve(const Options &options, const std::function<void(Request &)> &work) {
  Request request{options};
  Result &result = request.result;
  try {
    checkOptions(options, request.diagnostics);
    if (!request.diagnostics.failed()) work(request);
    result.status = request.diagnostics.status();
  } catch (const std::logic_error &error) {
    request.diagnostics.error({}, concat("internal compiler error: ", error.what()));
    request.diagnostics.note({}, "this is a bug in Unpoint; please report it with the input and the command");
    result.status = Status::InternalError;
  }
  if (result.status != Status::Done) result.code.clear();
  result.diagnostics = request.diagnostics.all();
  result.log = request.log.text();
  return std::move(result);
}

std::optional<std::string> readText(const std::string &path, Diagnostics &diagnostics) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file) {
    diagnostics.error({}, concat("cannot read '", path, "': ", file.getError().message()));
    return std::nullopt;
  }
  llvm::StringRef text = (*file)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

std::optional<shader::Module> readShaderIr(const std::string &path, Diagnostics &diagnostics) {
  const std::optional<std::string> text = readText(path, diagnostics);
  std::optional<shader::Module> module = text ? shader::parse(*text, path, diagnostics) : std::nullopt;
  if (!module) return std::nullopt;
  const std::string fault = shader::verify(*module);
  if (fault.empty()) return module;
  diagnostics.error({path}, fault);
  return std::nullopt;
}

} // namespace unpoint::driver
