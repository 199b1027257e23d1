#include "driver/entries.h"

#include "driver/threads.h"
#include "ir/debugging.h"
#include "ir/extract.h"
#include "ir/prune.h"
#include "ir/transport.h"
#include "lower/entry/check_limits.h"
#include "lower/entry/isolate.h"
#include "lower/pipeline.h"
#include "lower/subgroups/link_subgroups.h"
#include "shader/passes.h"
#include "structure/structure.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

namespace unpoint::driver {
namespace {

/// In instructions. A smaller program is done too soon to be worth copying to other threads.
constexpr unsigned largeProgram = 4000;

/// One entry point on its way. While it is lowered, nothing else is written to.
struct Work {
  const front::Kernel &kernel;
  EntryPoint &entry;
  PassLog log;
  Diagnostics diagnostics;
  std::unique_ptr<llvm::LLVMContext> llvm; ///< on another thread: LLVM's contexts cannot be shared
  std::unique_ptr<llvm::Module> module;
};

Work workFor(size_t index, const front::Program &program, Request &request) {
  return {program.kernels[index], request.result.entries[index], PassLog(request.options.debug)};
}

std::unique_ptr<llvm::Module> copyFor(const front::Kernel &kernel, const llvm::Module &module) {
  return ir::extract(module, ir::rootsOf(module, {kernel.function}));
}

/// Always, since the optimizer would turn a front end's slip into wrong code.
void verify(const llvm::Module &module) {
  if (const std::string fault = ir::verify(module); !fault.empty()) internalError(fault);
}

/// Only optimized code shows whether lanes diverge. If they do, it is lowered again, without the device's subgroups.
void tryDeviceSubgroups(Work &work, lower::Context &context) {
  const bool isAskedFor = lower::callsSubgroupLibrary(*work.module);
  std::unique_ptr<llvm::Module> spare = llvm::CloneModule(*work.module);
  const Diagnostics earlier = work.diagnostics;
  lower::lowerEntry(*work.module, context, work.log);
  if (!std::exchange(context.needsReconvergence, false)) return;
  work.module = std::move(spare);
  context.layout = {};
  context.resources.clear();
  context.analyses.invalidate();
  work.diagnostics = earlier;
  if (isAskedFor)
    work.diagnostics.warning(context.signature.position,
                             concat('\'', context.signature.name,
                                    "' exchanges through memory, because its lanes may diverge before a subgroup "
                                    "operation; the device's subgroups would need the feature 'reconvergence', or "
                                    "--quirks without 'divergence'"));
  context.target.features.remove(Feature::Subgroups);
  context.target.subgroupSize = 0;
  lower::lowerEntry(*work.module, context, work.log);
}

void lowerWith(const Options &options, Work &work) {
  lower::Context context(work.entry, work.entry, options, work.diagnostics);
  // Reverse mode sums contended adjoints over the subgroup.
  const bool sumsAdjoints = context.hasReverseMode() && context.target.has(Feature::Subgroups);
  if (context.target.has(Quirk::Divergence) && (sumsAdjoints || lower::callsSubgroupLibrary(*work.module)))
    tryDeviceSubgroups(work, context);
  else
    lower::lowerEntry(*work.module, context, work.log);
}

void lowerOne(Work &work, const Options &options, llvm::function_ref<std::unique_ptr<llvm::Module>()> getModule) {
  work.log.run("isolate", [&] {
    work.module = getModule();
    lower::isolateEntry(*work.module, work.kernel.function);
    // First, since the verifier takes some huge things for faults.
    if (lower::checkLimits(*work.module, work.entry, work.diagnostics)) verify(*work.module);
  });
  if (work.diagnostics.failed()) return;
  if (options.lowering.optimize) return lowerWith(options, work);
  // What is refused may be dead code, which only the optimizer can show.
  std::unique_ptr<llvm::Module> spare = llvm::CloneModule(*work.module);
  const Diagnostics earlier = work.diagnostics;
  lowerWith(options, work);
  if (!work.diagnostics.failed()) return;
  Options optimized = options;
  optimized.lowering.optimize = true;
  work.module = std::move(spare);
  work.diagnostics = earlier;
  static_cast<Layout &>(work.entry) = {};
  lowerWith(optimized, work);
}

void finish(Work &work, llvm::function_ref<void()> completeLowering, shader::Module &shaders, Request &request) {
  {
    // After an internal error too, when what was printed is needed most.
    const llvm::scope_exit keepLog([&] { request.log.append(work.log); });
    completeLowering();
  }
  request.diagnostics.append(work.diagnostics);
  if (work.diagnostics.failed()) return;
  request.log.run(
      "structure",
      [&] { structure::addEntry(*work.module, work.entry, traitsOf(request.options.target.language), shaders); },
      shader::subjectOf(shaders));
}

void addOneByOne(front::Program &program, shader::Module &shaders, Request &request) {
  for (size_t index = 0; index < program.kernels.size(); ++index) {
    const bool isLast = index + 1 == program.kernels.size();
    Work work = workFor(index, program, request);
    const auto getModule = [&] { return isLast ? std::move(program.module) : copyFor(work.kernel, *program.module); };
    finish(work, [&] { lowerOne(work, request.options, getModule); }, shaders, request);
    if (isLast && !request.options.freeMemory) llvm::BuryPointer(std::move(work.module));
  }
}

void addAtOnce(front::Program &program, shader::Module &shaders, Request &request) {
  std::deque<std::pair<Work, std::future<void>>> pending;
  Threads threads(request.options.jobs);
  const auto start = [&](size_t index) {
    auto &[work, done] = pending.emplace_back(workFor(index, program, request), std::future<void>());
    done = threads.start([&, bitcode = ir::pack(*copyFor(work.kernel, *program.module))] {
      work.llvm = std::make_unique<llvm::LLVMContext>();
      lowerOne(work, request.options, [&] { return ir::unpack(bitcode, *work.llvm); });
    });
  };
  // Far enough ahead that a slow one holds up no other thread, but not so far that all are in memory at once.
  const size_t ahead = size_t{4} * threads.count();
  for (size_t next = 0; next < program.kernels.size() || !pending.empty(); pending.pop_front()) {
    while (next < program.kernels.size() && pending.size() < ahead) start(next++);
    finish(pending.front().first, [&] { pending.front().second.get(); }, shaders, request);
  }
}

} // namespace

void addEntries(front::Program &program, shader::Module &shaders, Request &request) {
  // The copy through bitcode may change names, so the choice must not depend on the number of threads.
  const bool isLarge = program.kernels.size() > 1 && program.module->getInstructionCount() >= largeProgram;
  if (isLarge)
    addAtOnce(program, shaders, request);
  else
    addOneByOne(program, shaders, request);
}

} // namespace unpoint::driver
