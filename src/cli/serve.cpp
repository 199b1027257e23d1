// `unpoint serve`: a worker of the C library. It compiles one job after another, as abi/protocol.h describes.
#include "abi/protocol.h"
#include "cli/commands.h"
#include "cli/failure.h"
#include "cli/run.h"
#include "core/diagnostics.h"
#include "core/memory_files.h"
#include "core/scratch_folder.h"

#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

namespace unpoint::cli {
namespace {

using protocol::workerSocket;

/// A worker that keeps more than this after a job is replaced, so that it does not sit idle on the memory.
constexpr size_t largestIdleBytes = size_t{256} << 20;

std::atomic<bool> isBusy = false;

/// The host has cancelled the job, or has ended. The worker leads its process group, which holds rustc and Cargo too.
void abandonOnHangUp() {
  pollfd watched{workerSocket, POLLRDHUP};
  TEMP_FAILURE_RETRY(poll(&watched, 1, -1));
  isBusy.wait(false);
  std::signal(SIGTERM, SIG_IGN);
  kill(-getpid(), SIGTERM);
  ScratchFolder::removeAllForGood();
  kill(-getpid(), SIGKILL);
}

std::optional<protocol::Job> receiveJob() {
  std::string received;
  std::vector<char> chunk(64 << 10);
  std::optional<encoding::Decoder> message;
  while (!(message = protocol::wholeMessage(received))) {
    const ssize_t count = TEMP_FAILURE_RETRY(read(workerSocket, chunk.data(), chunk.size()));
    if (count <= 0) return std::nullopt;
    received.append(chunk.data(), count);
  }
  protocol::Job job;
  encoding::Decoder(*message).get(job.version);
  if (job.version != protocol::version) wrongUsage("this program and libunpoint are from different releases");
  message->get(job);
  return job;
}

void send(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(write(workerSocket, bytes.data(), bytes.size()));
    if (sent < 0) return; // the host has gone, as the next read tells
    bytes.remove_prefix(sent);
  }
}

Result perform(const protocol::Job &job, const Options &options) {
  if (!job.device) return job.onlyInspect ? inspect(job.inputs, options) : compile(job.inputs, options);
  if (!job.onlyInspect) return compileCached(job.program, options);
  if (!job.program.inputs.empty()) return inspectCached(job.program, options);
  Result parsed = parseCached(job.inputs, options.source);
  if (parsed.status != Status::Done) return parsed;
  Result result = inspectCached(parsed.program, options);
  result.program = std::move(parsed.program);
  result.diagnostics.insert(result.diagnostics.begin(), parsed.diagnostics.begin(), parsed.diagnostics.end());
  return result;
}

protocol::Reply compileJob(protocol::Job job) try {
  const Request request = parseLibraryOptions(job.options);
  Options options = job.device ? optionsForDevice(request, *job.device) : request.options;
  if (job.device && options.target.language != Target::Spirv) wrongUsage("a device runs only SPIR-V");
  options.specialization.isPersistent = job.device.has_value();
  if (!job.entry.empty()) options.source.entries = {job.entry};
  options.source.memoryFiles = std::move(job.memoryFiles);
  Result result = perform(job, options);
  for (Diagnostic &diagnostic : result.diagnostics) {
    const std::string *source = findMemoryFile(options.source, diagnostic.position.file);
    diagnostic.rendered = source ? render(diagnostic, *source) : render(diagnostic);
  }
  for (EntryPoint &entry : result.entries)
    for (TrapSite &site : entry.traps)
      if (const std::string *source = job.device ? findMemoryFile(options.source, site.position.file) : nullptr)
        site.quote = quoteSource(site.position, *source);
  std::erase_if(result.dependencies, [&](const std::string &path) { return findMemoryFile(options.source, path); });
  std::string reflection;
  if (result.status == Status::Done)
    reflection = job.onlyInspect ? inspectionJson(result.signatures)
                                 : reflectionJson(result.entries, options.target.language, options.target.dialect);
  if (!job.device) {
    result.entries.clear();
    result.signatures.clear();
  }
  result.absentFiles.clear();
  return {std::move(result), std::move(reflection)};
} catch (const Failure &failure) {
  Diagnostic error{.message = failure.what()};
  error.rendered = render(error);
  return {{.status = failure.status, .diagnostics = {error}}};
}

size_t ownBytes() {
  size_t mapped = 0;
  size_t resident = 0;
  size_t shared = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident >> shared;
  return (resident - shared) * getpagesize();
}

} // namespace

Status serveCommand() {
  if (getsid(0) != getpid() || isfdtype(workerSocket, S_IFSOCK) != 1) wrongUsage("serve is for libunpoint to start");
  fcntl(workerSocket, F_SETFD, FD_CLOEXEC);
  std::thread(abandonOnHangUp).detach();

  while (true) {
    // An idle worker must not keep the host's folder from being unmounted. It stays here if that cannot be entered.
    std::error_code ignored;
    std::filesystem::current_path("/", ignored);
    std::optional<protocol::Job> job = receiveJob();
    // Not the quick exit of other commands, so that a leak checker gets its turn.
    if (!job) std::exit(EXIT_SUCCESS);
    isBusy = true;
    isBusy.notify_one();
    std::filesystem::current_path(job->workingFolder, ignored);
    protocol::Reply reply = compileJob(std::move(*job));
    // LLVM is built without exceptions, so one that has passed through it may have left it in any state.
    reply.isLast = reply.result.status == Status::InternalError || ownBytes() > largestIdleBytes;
    isBusy = false;
    send(protocol::encode(reply));
  }
}

} // namespace unpoint::cli
