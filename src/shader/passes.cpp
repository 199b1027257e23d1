#include "shader/passes.h"

#include "shader/barriers/barriers.h"
#include "shader/dead_code.h"
#include "shader/forwarding.h"
#include "shader/loop_exits.h"
#include "shader/printer.h"
#include "shader/stages.h"
#include "shader/verifier.h"

#include <algorithm>

namespace unpoint::shader {
namespace {

template <void (*Pass)(Module &, Function &)> void onEachFunction(Module &module) {
  for (const FunctionId id : module.functions.ids()) Pass(module, module.functions[id]);
}

struct Pass {
  std::string_view name;
  void (*run)(Module &);
};

constexpr Pass pipeline[] = {
    {"widen-targets", widenRenderTargets},
    {"loop-exits", onEachFunction<leaveLoopsAtTheirStart>},
    {"barriers", makeBarriersUniform},
    // After the barriers, whose flag is often known.
    {"forward-locals", onEachFunction<forwardLocals>},
    {"dead-code", onEachFunction<removeDeadCode>},
};

} // namespace

PassLog::Subject subjectOf(const Module &module) {
  return {[&module] { return print(module); }, [&module] { return verify(module); }};
}

void prepare(Module &module, const Options & /*options*/, PassLog &log) {
  for (const Pass &pass : pipeline) log.run(pass.name, [&] { pass.run(module); }, subjectOf(module));
}

bool runPass(std::string_view name, Module &module, const Options & /*options*/) {
  const Pass *pass = std::ranges::find(pipeline, name, &Pass::name);
  if (pass == std::end(pipeline)) return false;
  pass->run(module);
  return true;
}

} // namespace unpoint::shader
