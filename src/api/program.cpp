#include "api/program.h"

using namespace unpoint;
using namespace unpoint::api;

UnpointProgram::UnpointProgram(const UnpointDevice &device, const UnpointCompiler &compiler, const UnpointJob &given)
    : device(device), pool(compiler.pool), job(given.toSend()), timeLimit(given.timeLimit) {
  job.device = device.context->adapter.info;
  if (!job.device->defect.empty())
    newWarnings = render({.severity = Severity::Warning, .message = job.device->defect + "; the results may be wrong"});
  job.options.insert(job.options.begin(), "--push-constants");
  load(given.cancellation);
}

UnpointProgram::UnpointProgram(const UnpointProgram &whole, const Signature &kernel,
                               std::span<const char *const> options)
    : device(whole.device), pool(whole.pool), job(whole.job), timeLimit(whole.timeLimit) {
  job.entry = kernel.selector;
  for (const char *option : options) job.options.emplace_back(required(option, "an option"));
  Cancellation never;
  load(never);
}

void UnpointProgram::load(Cancellation &cancellation) {
  protocol::Job inspection = job;
  inspection.onlyInspect = true;
  protocol::Reply described = run(inspection, cancellation);
  signatures = std::move(described.reflection);

  if (job.program.inputs.empty()) job.program = std::move(described.result.program);
  kernels.emplace(device.context, device.numbers, std::move(described.result.signatures),
                  [this](const Signature &signature, std::span<const std::string> options) {
                    protocol::Job variant = job;
                    variant.entry = signature.selector;
                    variant.options.insert(variant.options.end(), options.begin(), options.end());
                    Cancellation never;
                    Result compiled = run(variant, never).result;
                    if (compiled.entries.size() != 1)
                      fail("the program has ", compiled.entries.size(), " kernels called '", signature.name, "'");
                    return std::pair(std::move(compiled.code), std::move(compiled.entries.front()));
                  });
}

protocol::Reply UnpointProgram::run(const protocol::Job &content, Cancellation &cancellation) {
  protocol::Reply reply = pool->run(content, Interruption(cancellation, timeLimit, device.context->interrupt));
  std::vector<std::string> messages;
  for (const Diagnostic &diagnostic : reply.result.diagnostics)
    (diagnostic.severity == Severity::Note && !messages.empty() ? messages.back() : messages.emplace_back()) +=
        diagnostic.rendered;
  if (reply.result.status != Status::Done) {
    std::string all;
    for (const std::string &message : messages) all += message;
    if (all.ends_with('\n')) all.pop_back();
    throw Failure(static_cast<UnpointStatus>(reply.result.status), all);
  }
  const std::scoped_lock lock(warning);
  for (const std::string &message : messages)
    if (knownWarnings.insert(message).second) newWarnings += message;
  return reply;
}

std::string UnpointProgram::takeWarnings() {
  const std::scoped_lock lock(warning);
  return std::exchange(newWarnings, {});
}

UnpointStatus unpoint_program_create(UnpointDevice *device, UnpointCompiler *compiler, const UnpointJob *job,
                                     UnpointProgram **program) {
  return create(program, [&] {
    return UnpointProgram(*required(device, "the device"), compiler ? *compiler : UnpointCompiler(nullptr),
                          *required(job, "the job"));
  });
}

UnpointStatus unpoint_program_derive(UnpointProgram *program, const char *kernel, const char *const *options,
                                     size_t count, UnpointProgram **derived) {
  return create(derived, [&] {
    const Signature &signature =
        required(program, "the program")->kernels->signatureOf(required(kernel, "the kernel's name"));
    return UnpointProgram(*program, signature, {count ? required(options, "the options") : options, count});
  });
}

void unpoint_program_destroy(UnpointProgram *program) { destroy(program); }

const char *unpoint_program_signatures(const UnpointProgram *program) {
  return program ? program->signatures.c_str() : "";
}
