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

void warnOfGuesses(const Signature &signature, const Module &module, const Request &request) {
  const EntryPoint &entry = signature.candidate.kernel.interface;
  for (const size_t index : signature.guessedSizes) {
    const Argument &argument = entry.arguments[index];
    request.diagnostics.warning(entry.position, concat("threadgroup argument '", argument.name, "' is given ",
                                                       argument.size, " bytes; set its size with --local"));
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
    Signature signature = signatureOf(entry, request.options);
    signature.candidate.kernel.interface.constants = constants;
    if (signature.candidate.obstacle.empty()) {
      if (isChosen(signature.candidate, request.options)) warnOfGuesses(signature, module, request);
      rewriteKernel(*entry.function, signature);
    }
    candidates.push_back(std::move(signature.candidate));
  }
  finishModule(module);
  return candidates;
}

std::vector<EntryPoint> describe(Module &module, Choice choice, const Request &request) {
  const std::vector<FunctionConstant> constants =
      hasFunctionConstants(module) ? settleModule(module, request) : std::vector<FunctionConstant>();
  std::vector<EntryPoint> entries;
  for (const Entry &entry : entriesOf(module)) {
    const std::optional<std::string> name = choice(entry);
    if (!name) continue;
    Signature signature = signatureOf(entry, request.options);
    EntryPoint &described = entries.emplace_back(std::move(signature.candidate.kernel.interface));
    described.name = *name;
    described.constants = constants;
    described.workgroupSize = request.options.workgroupSize.value_or(described.workgroupSize);
    append_range(described.arguments, signature.absent);
  }
  return entries;
}

} // namespace unpoint::front::air
