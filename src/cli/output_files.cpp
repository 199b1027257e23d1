#include "cli/output_files.h"

#include "cli/failure.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <list>
#include <set>
#include <unistd.h>

namespace unpoint::cli {
namespace {

namespace fs = llvm::sys::fs;

void check(std::error_code error, const OutputFile &output) {
  if (error) refuse("cannot write '", output.path, "': ", error.message());
}

void drain(llvm::raw_fd_ostream &stream, const OutputFile &output) {
  stream << output.content;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  check(error, output);
}

bool isStream(const std::string &path) {
  fs::file_status status;
  return isStandardOutput(path) || (!fs::status(path, status) && fs::is_other(status));
}

void writeStream(const OutputFile &output) {
  std::error_code error;
  llvm::raw_fd_ostream stream(isStandardOutput(output.path) ? "-" : output.path, error);
  check(error, output);
  drain(stream, output);
}

/// The file that a write to the path would reach, which need not exist yet.
std::string destinationOf(const OutputFile &output) {
  std::error_code error;
  std::filesystem::path path = std::filesystem::absolute(output.path);
  while (true) {
    path = std::filesystem::weakly_canonical(path, error);
    check(error, output);
    if (!fs::is_symlink_file(path.string())) return path;
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
}

/// A temporary file beside the destination, which goes away unless it is committed.
class StagedFile {
public:
  StagedFile(const OutputFile &output, std::string destination) : output(output), destination(std::move(destination)) {}
  StagedFile(const StagedFile &) = delete;
  StagedFile &operator=(const StagedFile &) = delete;
  ~StagedFile() { unlink(temporary.c_str()); }

  void write() {
    if (fs::is_directory(destination)) check(std::make_error_code(std::errc::is_a_directory), output);
    const auto permissions = fs::getPermissions(destination);
    if (permissions) check(fs::access(destination, fs::AccessMode::Write), output);

    // Not `fs::TempFile`, which would take each `%` in the folder's path for a placeholder.
    llvm::SmallString<32> name;
    fs::createUniquePath(".unpoint-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
    temporary = std::filesystem::path(destination).replace_filename(name.c_str());
    llvm::sys::RemoveFileOnSignal(temporary);
    std::error_code error;
    llvm::raw_fd_ostream stream(temporary, error, fs::CD_CreateNew);
    check(error, output);
    drain(stream, output);
    if (permissions) check(fs::setPermissions(temporary, *permissions), output);
  }

  void commit() { check(fs::rename(temporary, destination), output); }

private:
  const OutputFile &output;
  std::string destination;
  std::string temporary;
};

} // namespace

bool isStandardOutput(const std::string &path) {
  fs::file_status named;
  fs::file_status standard;
  return path == "-" ||
         (!fs::status(path, named) && !fs::status(STDOUT_FILENO, standard) && fs::equivalent(named, standard));
}

void writeOutputs(std::span<const OutputFile> outputs, std::span<const std::string> inputs) {
  std::list<StagedFile> staged;
  std::vector<const OutputFile *> streams;
  std::set<std::string> destinations;
  for (const OutputFile &output : outputs) {
    if (isStream(output.path)) {
      streams.push_back(&output);
      continue;
    }
    for (const std::string &input : inputs)
      if (fs::equivalent(input, output.path)) wrongUsage("the output '", output.path, "' is also an input");
    const std::string destination = destinationOf(output);
    if (!destinations.insert(destination).second) wrongUsage("two outputs would be written to '", output.path, "'");
    staged.emplace_back(output, destination).write();
  }
  for (const OutputFile *output : streams) writeStream(*output);
  for (StagedFile &file : staged) file.commit();
}

void printOut(std::string text) { writeStream({"-", std::move(text)}); }

} // namespace unpoint::cli
