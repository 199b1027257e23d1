// Shader IR is refused with a message, or gives a module whose printed form reads back as itself.
#include "fuzzer.h"
#include "shader/parser.h"
#include "shader/printer.h"

using namespace unpoint;

void check(std::string_view input) {
  Diagnostics diagnostics;
  const std::optional<shader::Module> module = shader::parse(input, "", diagnostics);
  assert(module.has_value() != diagnostics.failed());
  if (!module) return;
  const std::string text = shader::print(*module);
  const std::optional<shader::Module> again = shader::parse(text, "", diagnostics);
  assert(again && shader::print(*again) == text);
}
