#include "checks/on_cpu.h"

#include "abi/error.h"
#include "core/scratch_folder.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace unpoint::checks {

protocol::CpuReply runOnCpu(const Result &forCpu, const EntryPoint &forDevice, const Launch &launch,
                            std::chrono::seconds timeLimit) {
  protocol::CpuJob job{
      forCpu.code, forCpu.entries.front(), {launch.threads, launch.globalOffset, launch.dimensions}, launch.arguments};
  for (size_t index = 0; index < job.arguments.size(); ++index) {
    if (forDevice.arguments[index].kind() != Argument::Kind::Buffer) continue;
    job.entry.placements[index].buffer().region = forDevice.placements[index].buffer().region;
  }

  Diagnostics diagnostics;
  const ScratchFolder folder("unpoint-cpu", diagnostics);
  if (!folder) fail(diagnostics.all().front().message);
  const std::string jobPath = folder / "job", replyPath = folder / "reply";
  if (llvm::Error error = llvm::writeToOutput(jobPath, [&](llvm::raw_ostream &out) {
        out << encoding::encode(job);
        return llvm::Error::success();
      }))
    fail(toString(std::move(error)));

  const std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("unpoint-cpu");
  std::string reason;
  bool couldNotStart = false;
  const int status = llvm::sys::ExecuteAndWait(program, {program, jobPath, replyPath}, std::nullopt, {},
                                               timeLimit.count(), 0, &reason, &couldNotStart);
  if (couldNotStart) fail("cannot start '", program, "': ", reason);
  const auto reply = llvm::MemoryBuffer::getFile(replyPath);
  if (status != 0 || !reply)
    fail("on the CPU, '", job.entry.name, "' did not finish", reason.empty() ? "" : concat(" (", reason, ')'),
         "; --check-bounds finds accesses outside their objects");
  return encoding::Decoder{(*reply)->getBuffer()}.next<protocol::CpuReply>();
}

} // namespace unpoint::checks
