// `unpoint-cpu JOB REPLY` runs one kernel on the processor, for `unpoint run --compare`.
#include "abi/cpu_protocol.h"
#include "cpu/module.h"
#include "cpu/pages.h"
#include "cpu/workgroup.h"
#include "ir/transport.h"

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/Support/TargetSelect.h>

namespace unpoint::cpu {
namespace {

using Memory = std::map<ir::Resource, std::span<uint8_t>>;
using Kind = ir::Resource::Kind;

template <class Value> Value orFail(llvm::Expected<Value> value) {
  if (!value) fail(toString(value.takeError()));
  return std::move(*value);
}

/// A buffer lies where its region number says, so that a pointer to it has the same bits as on the device.
Memory mapResources(const protocol::CpuJob &job) {
  const EntryPoint &entry = job.entry;
  Memory memory;
  const auto add = [&](ir::Resource resource, const Bytes &content, size_t size, uint64_t region = 0) {
    std::ranges::copy(content, (memory[resource] = mapPages(std::max(size, content.size()), region << 32)).begin());
  };
  std::vector<ArgumentFacts> facts;
  for (uint32_t index = 0; index < job.arguments.size(); ++index) {
    const Bytes &bytes = job.arguments[index];
    facts.push_back({.value = bytes, .boundBytes = static_cast<uint32_t>(bytes.size())});
    const Argument &argument = entry.arguments[index];
    if (const auto *buffer = std::get_if<BufferPlacement>(&entry.placements[index].form);
        buffer && buffer->owner == index)
      add({Kind::Argument, index}, bytes, argument.isUniform() ? argument.data().size() : 0, buffer->region);
  }
  if (entry.parameters) add(ir::parameterBlock, packParameters(entry, facts, job.grid), 0);
  for (uint32_t index = 0; index < entry.internal.size(); ++index)
    add({Kind::Internal, index}, entry.internal[index].init, entry.internal[index].size);
  return memory;
}

std::unique_ptr<llvm::orc::LLJIT> newJit() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::orc::JITTargetMachineBuilder machine = orFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  machine.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less).getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  return orFail(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(std::move(machine)).create());
}

protocol::CpuReply run(protocol::CpuJob job) try {
  const Memory memory = mapResources(job);
  const std::unique_ptr<llvm::orc::LLJIT> jit = newJit();
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> module = ir::unpack(job.bitcode, *context);
  module->setTargetTriple(jit->getTargetTriple());
  module->setDataLayout(jit->getDataLayout());
  const std::vector<PrivateVariable> variables = connect(*module, memory, job.entry.traps);
  if (llvm::Error error = jit->addIRModule({std::move(module), std::move(context)})) fail(toString(std::move(error)));

  std::vector<std::span<uint8_t>> places;
  places.reserve(variables.size());
  for (const auto &[symbol, size] : variables)
    places.emplace_back(orFail(jit->lookup(symbol)).toPtr<uint8_t *>(), size);
  const Size3 &size = job.entry.workgroupSize;
  runGrid(orFail(jit->lookup(kernelSymbol)).toPtr<void()>(), groupsOf(job.grid, size), size, places);

  for (const auto &[resource, bytes] : memory)
    if (resource.kind == Kind::Argument)
      std::ranges::copy(bytes.first(job.arguments[resource.index].size()), job.arguments[resource.index].begin());
  std::optional<Diagnostic> trap =
      trapIn(job.entry, {reinterpret_cast<const uint8_t *>(&status), sizeof status}, job.grid.offset);
  if (trap) trap->message.insert(0, "on the CPU, ");
  return {std::move(job.arguments), std::move(trap)};
} catch (const RunError &error) {
  return {.fault = Diagnostic{.message = concat("cannot run on the CPU: ", error.what())}};
}

} // namespace
} // namespace unpoint::cpu

int main(int argc, const char **argv) try {
  using namespace unpoint;
  if (argc != 3) fail("it is for `unpoint run --compare` to start");
  const auto file = cpu::orFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(argv[1])));
  const protocol::CpuReply reply = cpu::run(encoding::Decoder{file->getBuffer()}.next<protocol::CpuJob>());
  llvm::ExitOnError("unpoint-cpu: ")(llvm::writeToOutput(argv[2], [&](llvm::raw_ostream &out) {
    out << encoding::encode(reply);
    return llvm::Error::success();
  }));
  return EXIT_SUCCESS;
} catch (const std::exception &error) {
  llvm::errs() << "unpoint-cpu: " << error.what() << '\n';
  return EXIT_FAILURE;
}
