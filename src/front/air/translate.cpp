#include "front/air/translate.h"

#include "front/air/constants.h"
#include "front/air/dialect.h"
#include "front/air/intrinsics.h"
#include "front/air/matrix_barriers.h"
#include "front/air/textures.h"
#include "front/entries.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace unpoint::front::air {
namespace {

std::vector<FunctionConstant> settleModule(Module &module, const Request &request) {
  dropFalsePromises(module);
  std::vector<FunctionConstant> constants = assignConstants(module, request);
  translateSamplers(module);
  addMatrixBarriers(module, request.options);
  expandIntrinsics(module);
  runConstructors(module);
  return constants;
}

void warnOfGuesses(const Wiring &wiring, const Module &module, const Request &request) {
  const Signature &entry = wiring.candidate.kernel.signature;
  for (const size_t index : wiring.guessedSizes) {
    const Argument &argument = entry.arguments[index];
    request.diagnostics.warning(entry.position, concat("threadgroup argument '", argument.name, "' is given ",
                                                       argument.workgroup().size, " bytes; set its size with --local"));
  }
  if (const std::vector<std::string> missing = missingConstants(module, request.options); !missing.empty())
    request.diagnostics.warning(entry.position, concat("function constants that Metal requires read as zero: '",
                                                       join(missing, ", "), "'; set them with --constant"));
}

} // namespace

std::vector<Candidate> translate(Module &module, Choice choice, const Request &request) {
  const std::vector<FunctionConstant> constants = settleModule(module, request);
  std::vector<Candidate> candidates;
  for (const Entry &entry : entriesOf(module)) {
    const std::optional<std::string> name = choice(entry);
    if (!name) continue;
    entry.function->setName(*name);
    Wiring wiring = wiringOf(entry, request.options);
    wiring.candidate.kernel.signature.constants = constants;
    if (wiring.candidate.obstacle.empty()) {
      if (isChosen(wiring.candidate, request.options.source)) warnOfGuesses(wiring, module, request);
      rewriteKernel(*entry.function, wiring);
    }
    candidates.push_back(std::move(wiring.candidate));
  }
  finishModule(module);
  return candidates;
}

std::vector<Signature> describe(Module &module, Choice choice, const Request &request) {
  const std::vector<FunctionConstant> constants =
      hasFunctionConstants(module) ? settleModule(module, request) : std::vector<FunctionConstant>();
  std::vector<Signature> entries;
  for (const Entry &entry : entriesOf(module)) {
    const std::optional<std::string> name = choice(entry);
    if (!name) continue;
    Wiring wiring = wiringOf(entry, request.options);
    Signature &described = entries.emplace_back(std::move(wiring.candidate.kernel.signature));
    described.name = described.selector = *name;
    described.constants = constants;
    described.workgroupSize = request.options.specialization.workgroupSize.value_or(described.workgroupSize);
    append_range(described.arguments, wiring.absent);
  }
  return entries;
}

} // namespace unpoint::front::air
