#include "front/rust/process.h"

#include "core/scratch_folder.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>

#include <unistd.h>

using namespace llvm;

namespace unpoint::front::rust {
namespace {

std::string contentOf(const std::string &path) {
  const auto file = MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

SmallVector<StringRef> environmentWith(ArrayRef<std::string> variables) {
  SmallVector<StringRef> all(variables.begin(), variables.end());
  for (char **entry = environ; *entry; ++entry) {
    const StringRef name = StringRef(*entry).split('=').first;
    if (none_of(variables, [&](StringRef own) { return own.split('=').first == name; })) all.push_back(*entry);
  }
  return all;
}

SourcePosition primaryPositionOf(const json::Object &message) {
  if (const json::Array *spans = message.getArray("spans"))
    for (const json::Value &value : *spans)
      if (const json::Object *span = value.getAsObject(); span && span->getBoolean("is_primary").value_or(false))
        return {span->getString("file_name").value_or("").str(),
                static_cast<uint32_t>(span->getInteger("line_start").value_or(0)),
                static_cast<uint32_t>(span->getInteger("column_start").value_or(0))};
  return {};
}

/// A line of `rustc --error-format=json` is one message. All other text together is another, about no place.
void addMessages(StringRef printed, bool hasFailed, Diagnostics &diagnostics) {
  const Severity worst = hasFailed ? Severity::Error : Severity::Warning;
  std::string text;
  for (const StringRef line : split(printed, '\n')) {
    const std::optional<json::Value> value = expectedToOptional(json::parse(line));
    const json::Object *message = value ? value->getAsObject() : nullptr;
    if (!message || !message->getString("rendered")) {
      text += concat(line, '\n');
      continue;
    }
    const StringRef level = message->getString("level").value_or("");
    const Severity severity = level == "warning" ? Severity::Warning : Severity::Note;
    diagnostics.add({level.starts_with("error") ? worst : severity, primaryPositionOf(*message),
                     message->getString("message").value_or("").str(), message->getString("rendered")->str()});
  }
  if (const StringRef rest = StringRef(text).rtrim('\n'); !rest.empty())
    diagnostics.add({.severity = worst, .message = rest.str(), .rendered = concat(rest, '\n')});
}

} // namespace

std::optional<std::string> run(Tool tool, ArrayRef<std::string> arguments, Diagnostics &diagnostics,
                               ArrayRef<std::string> variables) {
  const bool isCargo = tool == Tool::Cargo;
  const std::string name = sys::Process::GetEnv(isCargo ? "CARGO" : "RUSTC").value_or(isCargo ? "cargo" : "rustc");
  for (const std::string &argument : arguments) {
    if (json::isUTF8(argument)) continue;
    diagnostics.error({}, concat('\'', argument, "' is not UTF-8, and Rust's tools accept no other paths or flags"));
    return std::nullopt;
  }
  const ErrorOr<std::string> program = name.empty() ? std::errc::invalid_argument : sys::findProgramByName(name);
  if (!program) {
    diagnostics.error({},
                      concat("cannot find '", name, "', which Rust input needs; install it from https://rustup.rs"));
    return std::nullopt;
  }
  const ScratchFolder scratch("unpoint", diagnostics);
  if (!scratch) return std::nullopt;

  SmallVector<StringRef> command = {name};
  append_range(command, arguments);
  const std::string output = scratch / "output";
  const std::string messages = scratch / "messages";
  std::string failure;
  const int status =
      sys::ExecuteAndWait(*program, command, environmentWith(variables), {"", output, messages}, 0, 0, &failure);

  addMessages(contentOf(messages), status != 0, diagnostics);
  if (status == 0) return contentOf(output);
  if (!diagnostics.failed())
    diagnostics.error({}, concat('\'', name, "' failed", failure.empty() ? "" : ": ", failure));
  return std::nullopt;
}

std::string rustFlagsVariable(ArrayRef<std::string> flags) { return "CARGO_ENCODED_RUSTFLAGS=" + join(flags, "\x1F"); }

} // namespace unpoint::front::rust
