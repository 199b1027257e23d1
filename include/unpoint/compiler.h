// The compiler as a library: inputs and options in; code, interfaces and diagnostics out.
#pragma once

#include "unpoint/diagnostic.h"
#include "unpoint/interface.h"
#include "unpoint/options.h"

#include <span>
#include <string>
#include <vector>

namespace unpoint {

/// Source files as far as they can be compiled with no specialization. Only this build can read it.
struct ParsedProgram {
  struct Input {
    std::string path;
    bool isParsed = false; ///< else the bytes are the file's own, as for Metal, whose constants come first
    std::string bytes;
  };
  std::vector<Input> inputs;
};

struct Result {
  Status status = Status::Done;
  std::string code; ///< text, or SPIR-V's words as bytes
  std::vector<EntryPoint> entries;
  std::vector<Signature> signatures; ///< from `inspect`
  ParsedProgram program;             ///< from `parse`
  std::vector<Diagnostic> diagnostics;
  std::vector<std::string> dependencies; ///< every file that was read
  std::string log;                       ///< what `Options::debug` asked for
  std::vector<std::string> absentFiles;  ///< where a header was looked for in vain
};

/// Links the inputs and compiles the chosen entry points into one shader module.
Result compile(std::span<const std::string> paths, const Options &options);

/// Finds the entry points and their arguments, and generates no code.
Result inspect(std::span<const std::string> paths, const Options &options);

/// Runs the front ends once, for any number of specializations.
Result parse(std::span<const std::string> paths, const SourceOptions &options);
// These read no file. Their source options must be those that it was parsed with, but may choose fewer entry points.
Result compile(const ParsedProgram &program, const Options &options);
Result inspect(const ParsedProgram &program, const Options &options);

// The same three, through the user's disk cache. Rust is parsed each time.
Result parseCached(std::span<const std::string> paths, const SourceOptions &options);
Result compileCached(const ParsedProgram &program, const Options &options);
Result inspectCached(const ParsedProgram &program, const Options &options);

/// Lowers one kernel only as far as `unpoint-cpu` needs. `Result::code` is bitcode.
Result compileForCpu(const ParsedProgram &program, const Options &options);

/// Runs the named passes on a text file of LLVM IR (`.ll`) or shader IR (`.sir`). `Result::code` is the IR afterwards.
Result runPasses(std::span<const std::string> passes, const std::string &path, const Options &options);

/// The reflection of compiled entry points.
std::string reflectionJson(std::span<const EntryPoint> entries, Target target,
                           GlslDialect dialect = GlslDialect::Vulkan);

/// What is known of entry points before they are compiled.
std::string inspectionJson(std::span<const Signature> signatures);

} // namespace unpoint
