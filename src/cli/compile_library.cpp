#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/output_files.h"
#include "core/target.h"
#include "driver/option_names.h"
#include "driver/request.h"
#include "driver/threads.h"
#include "unpoint/metal_library.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <atomic>
#include <map>
#include <mutex>
#include <set>

namespace unpoint::cli {
namespace {

using llvm::StringRef;

constexpr size_t longestFileName = 200;
constexpr size_t examplesOfACause = 3;
constexpr StringRef summaryFile = "summary.txt";

/// Safe on any file system, including those that do not tell capitals apart.
std::vector<std::string> fileNamesOf(std::span<const std::string> functions) {
  std::vector<std::string> names;
  // Windows keeps these names for devices, whatever the extension.
  llvm::StringMap<unsigned> uses = {{"aux", 1}, {"con", 1}, {"nul", 1}, {"prn", 1}};
  for (const char digit : StringRef("0123456789")) uses[concat("com", digit)] = uses[concat("lpt", digit)] = 1;
  for (const StringRef function : functions) {
    std::string name = function.take_front(longestFileName).str();
    std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
    if (const unsigned count = ++uses[StringRef(name).lower()]; count > 1) name += concat('-', count);
    names.push_back(std::move(name));
  }
  return names;
}

/// The message without what is particular to one function: its name, its arguments' names and its numbers.
std::string causeOf(StringRef message) {
  std::string cause;
  while (!message.empty()) {
    if (message.consume_front("'")) {
      const auto [quoted, rest] = message.split('\'');
      cause += quoted.starts_with("air.") ? concat('\'', quoted, '\'') : "'*'";
      message = rest;
      continue;
    }
    const StringRef word = message.take_front(message.take_until([](char c) { return c == ' '; }).size() + 1);
    cause += llvm::isDigit(word.front()) && llvm::all_of(word.rtrim(" ,;"), llvm::isDigit)
                 ? concat('N', word.drop_while(llvm::isDigit))
                 : word.str();
    message = message.drop_front(word.size());
  }
  return StringRef(cause).split('\n').first.str();
}

/// On a terminal, one line that changes. Elsewhere, a line for each tenth of a large library.
class Progress {
public:
  explicit Progress(size_t total) : total(total) {}

  void advance() {
    const std::scoped_lock lock(mutex);
    ++done;
    if (llvm::errs().is_displayed())
      llvm::errs() << concat('\r', done, " of ", total, " functions", done == total ? "\r\33[K" : "");
    else if (total >= 100 && done * 10 / total != (done - 1) * 10 / total)
      llvm::errs() << concat(done, " of ", total, " functions\n");
  }

private:
  std::mutex mutex;
  size_t done = 0;
  size_t total;
};

class LibraryCompiler {
public:
  LibraryCompiler(const Request &request, const MetalLibrary &library)
      : request(request), library(library), fileNames(fileNamesOf(library.functions())), results(fileNames.size()),
        progress(fileNames.size()) {}

  Status run() {
    if (const std::error_code error = llvm::sys::fs::create_directories(request.output))
      refuse("cannot make the folder '", request.output, "': ", error.message());
    compileAll();
    return finish();
  }

private:
  std::string pathOf(StringRef name) const { return concat(StringRef(request.output).rtrim('/'), '/', name); }

  void compileAll() {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      // If an output cannot be written, the other threads stop too.
      const llvm::scope_exit stop([&] { next = results.size(); });
      for (size_t index = 0; (index = next++) < results.size(); progress.advance()) compileOne(index);
    };
    driver::Threads threads(request.jobs);
    std::vector<std::future<void>> workers(std::min<size_t>(threads.count(), results.size()));
    for (std::future<void> &worker : workers) worker = threads.start(work);
    for (std::future<void> &worker : workers) worker.get();
  }

  void compileOne(size_t index) {
    Result &result = results[index];
    // A bug that one function shows need not cost the user all the others.
    if (!llvm::CrashRecoveryContext().RunSafely([&] { result = library.compile(index); }))
      driver::recordInternalError(result, "the program crashed");
    if (result.status != Status::Done) return;
    const TargetOptions &target = request.options.target;
    const std::string stem = pathOf(fileNames[index]);
    writeOutputs(
        std::array{OutputFile{concat(stem, traitsOf(target.language).extension), std::exchange(result.code, {})},
                   OutputFile{stem + ".json", reflectionJson(result.entries, target.language, target.dialect)}},
        request.inputs);
  }

  Status finish() const {
    Status status = Status::Done;
    std::vector<EntryPoint> compiled;
    std::string details;
    for (const auto [name, result] : llvm::zip_equal(library.functions(), results)) {
      llvm::errs() << result.log;
      status = std::max(status, result.status);
      if (result.status == Status::Done) llvm::append_range(compiled, result.entries);
      if (!result.diagnostics.empty()) details += concat("\nIn ", name, ":\n");
      for (const Diagnostic &diagnostic : result.diagnostics) details += render(diagnostic);
    }
    const std::string summary = concat("Compiled ", compiled.size(), " of ", results.size(), " functions\n",
                                       byCause("Refused", Severity::Error), byCause("Warnings", Severity::Warning));
    std::vector<OutputFile> outputs = {{pathOf(summaryFile), summary + details}};
    if (!request.reflection.empty())
      outputs.push_back({request.reflection,
                         reflectionJson(compiled, request.options.target.language, request.options.target.dialect)});
    writeOutputs(outputs, request.inputs);
    llvm::errs() << summary << (details.empty() ? "" : concat("Every message is in ", pathOf(summaryFile), '\n'));
    return status;
  }

  /// Commonest first. A refused function counts once, under its first error.
  std::string byCause(StringRef heading, Severity severity) const {
    std::map<std::string, std::vector<StringRef>> functions;
    for (const auto [name, result] : llvm::zip_equal(library.functions(), results)) {
      std::set<std::string> causes;
      for (const Diagnostic &diagnostic : result.diagnostics)
        if (diagnostic.severity == severity && (severity != Severity::Error || causes.empty()))
          causes.insert(causeOf(diagnostic.message));
      for (const std::string &cause : causes) functions[cause].push_back(name);
    }
    std::multimap<size_t, std::string, std::greater<>> lines;
    for (const auto &[cause, names] : functions) {
      const std::string examples = llvm::join(llvm::ArrayRef(names).take_front(examplesOfACause), ", ");
      lines.emplace(names.size(), concat("  ", names.size(), " x ", cause, "\n      ", examples,
                                         names.size() > examplesOfACause ? ", ...\n" : "\n"));
    }
    return lines.empty() ? "" : concat(heading, ":\n", llvm::join(llvm::make_second_range(lines), ""));
  }

  const Request &request;
  const MetalLibrary &library;
  std::vector<std::string> fileNames;
  std::vector<Result> results; ///< without their code, once that is written
  Progress progress;
};

} // namespace

Status compileLibrary(const Request &request) {
  const MetalLibrary library(request.inputs.front(), request.options);
  if (!report(library.opening())) return library.opening().status;
  if (const Result names = driver::checkOptionNames(library, request.options); !report(names)) return names.status;
  return LibraryCompiler(request, library).run();
}

} // namespace unpoint::cli
