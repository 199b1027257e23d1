#include "front/rust/process.h"

#include <llvm/Support/FileSystem.h>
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

} // namespace

ScratchFolder::ScratchFolder(const Twine &prefix, Diagnostics &diagnostics) {
  if (const std::error_code error = sys::fs::createUniqueDirectory(prefix, folder)) {
    diagnostics.error({}, concat("cannot create the folder '", path(), "': ", error.message()));
    folder.clear();
  }
}

ScratchFolder::~ScratchFolder() {
  if (*this) std::ignore = sys::fs::remove_directories(folder);
}

std::optional<std::string> run(Tool tool, ArrayRef<std::string> arguments, Diagnostics &diagnostics,
                               ArrayRef<std::string> variables) {
  const bool isCargo = tool == Tool::Cargo;
  const std::string name = sys::Process::GetEnv(isCargo ? "CARGO" : "RUSTC").value_or(isCargo ? "cargo" : "rustc");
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

  const std::string text = contentOf(messages);
  if (!text.empty())
    diagnostics.add({.severity = status ? Severity::Error : Severity::Warning, .message = text, .rendered = text});
  if (status == 0) return contentOf(output);
  if (text.empty()) diagnostics.error({}, concat('\'', name, "' failed", failure.empty() ? "" : ": ", failure));
  return std::nullopt;
}

} // namespace unpoint::front::rust
