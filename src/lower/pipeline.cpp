#include "lower/pipeline.h"

#include "lower/optimize.h"
#include "lower/scalars/flatten_values.h"

#include <llvm/IR/Verifier.h>

namespace unpoint::lower {
namespace {

enum class When : uint8_t { Always, IfPreviousChanged };

struct Step {
  std::string_view name;
  PassFunction *run;
  When when = When::Always;
};

// clang-format off
constexpr Step steps[] = {
    {"optimize", optimize},
    {"flatten-values", flattenValues},
    {"simplify", simplify},
    {"tidy", tidy},
};
// clang-format on

bool runStep(const Step &step, llvm::Module &module, Context &context, PassLog &log) {
  const auto print = [&] {
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  };
  const auto verify = [&] {
    std::string fault;
    llvm::raw_string_ostream out(fault);
    llvm::verifyModule(module, &out);
    return fault;
  };
  bool changed = false;
  log.run(step.name, [&] { changed = step.run(module, context); }, {print, verify});
  return changed;
}

} // namespace

void lowerEntry(llvm::Module &module, Context &context, PassLog &log) {
  bool changed = false;
  for (const Step &step : steps) {
    if (step.when == When::Always)
      changed = runStep(step, module, context, log);
    else if (changed)
      runStep(step, module, context, log);
    if (context.diagnostics.failed()) return;
  }
}

bool runPass(std::string_view name, llvm::Module &module, Context &context, PassLog &log) {
  const auto *step = std::ranges::find(steps, name, &Step::name);
  if (step == std::end(steps)) return false;
  runStep(*step, module, context, log);
  return true;
}

} // namespace unpoint::lower
