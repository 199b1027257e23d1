#include "driver/request.h"

#include "driver/threads.h"
#include "front/input.h"
#include "shader/parser.h"
#include "shader/verifier.h"

#include <bit>

namespace unpoint::driver {
namespace {

void checkOptions(const Options &options, Diagnostics &diagnostics) {
  constexpr uint32_t widestSubgroup = 128;
  if (const uint32_t lanes = options.target.subgroupSize;
      lanes && (!std::has_single_bit(lanes) || lanes > widestSubgroup))
    diagnostics.usageError(concat("--subgroup-size must be a power of two up to ", widestSubgroup, ", not ", lanes));
}

} // namespace

Result serve(const Options &options, const std::function<void(Request &)> &work) {
  Request request{options};
  std::optional<std::string> bug;
  try {
    checkOptions(options, request.diagnostics);
    if (!request.diagnostics.failed()) onLargeStack([&] { work(request); });
  } catch (const PastLimit &past) {
    request.diagnostics.error(past.position, past.what());
  } catch (const std::bad_alloc &) {
    bug = "out of memory";
  } catch (const std::exception &error) {
    bug = error.what();
  }
  Result &result = request.result;
  result.status = request.diagnostics.status();
  result.diagnostics = request.diagnostics.all();
  result.log = request.log.text();
  if (bug) recordInternalError(result, *bug);
  if (result.status != Status::Done) result.code.clear();
  return std::move(result);
}

void recordInternalError(Result &result, std::string_view what) {
  result.status = Status::InternalError;
  result.diagnostics.push_back({.message = concat(internalErrorPrefix, what)});
  result.diagnostics.push_back({.severity = Severity::Note, .message = std::string(howToReport)});
}

std::optional<std::string> readText(const std::string &path, Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  const std::unique_ptr<llvm::MemoryBuffer> file = front::readInput(path, request.options.source, diagnostics);
  if (!file || !front::checkText(*file, diagnostics)) return std::nullopt;
  llvm::StringRef text = file->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

std::optional<shader::Module> readShaderIr(const std::string &path, Request &request) {
  Diagnostics &diagnostics = request.diagnostics;
  const std::optional<std::string> text = readText(path, request);
  std::optional<shader::Module> module = text ? shader::parse(*text, path, diagnostics) : std::nullopt;
  if (!module) return std::nullopt;
  const std::string fault = shader::verify(*module);
  if (fault.empty()) return module;
  diagnostics.error({path}, fault);
  return std::nullopt;
}

} // namespace unpoint::driver
