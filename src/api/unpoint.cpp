// The functions of <unpoint/unpoint.h>. No exception leaves them.
#include "unpoint/unpoint.h"

#include "api/compiler.h"
#include "core/text.h"

#include <filesystem>

using namespace unpoint;
using api::ThreadCancellationOff;

static_assert(UNPOINT_DONE == int(Status::Done) && UNPOINT_REFUSED == int(Status::Refused) &&
              UNPOINT_WRONG_USAGE == int(Status::WrongUsage) && UNPOINT_INTERNAL_ERROR == int(Status::InternalError));
static_assert(UNPOINT_NOTE == int(Severity::Note) && UNPOINT_WARNING == int(Severity::Warning) &&
              UNPOINT_ERROR == int(Severity::Error));

struct UnpointResult {
  UnpointResult(UnpointStatus status, protocol::Reply received)
      : status(status), reply(std::move(received)), messages(std::move(reply.result.log)) {
    for (const auto &[severity, at, message, rendered] : reply.result.diagnostics) {
      diagnostics.push_back({static_cast<UnpointSeverity>(severity), at.file.c_str(), at.line, at.column,
                             message.c_str(), rendered.c_str()});
      messages += rendered;
    }
  }

  UnpointStatus status;
  protocol::Reply reply;
  std::string messages;
  std::vector<UnpointDiagnostic> diagnostics; ///< these point into `reply`
};

namespace {

/// What a null result says.
constexpr UnpointDiagnostic outOfMemory = {UNPOINT_ERROR, "", 0, 0, "out of memory", "unpoint: error: out of memory\n"};

template <class Object, class... Arguments> Object *createOrNull(Arguments... arguments) noexcept try {
  return new Object(arguments...);
} catch (const std::exception &) {
  return nullptr;
}

const char *required(const void *pointer, const char *what) {
  if (!pointer) throw api::Failure(UNPOINT_WRONG_USAGE, concat("the job was given null for ", what));
  return static_cast<const char *>(pointer);
}

void change(UnpointJob *job, const auto &edit) noexcept try {
  if (job && !job->fault) edit(job->content);
} catch (const std::exception &) {
  job->fault = std::current_exception();
}

UnpointResult *failed(UnpointStatus status, const char *message) noexcept try {
  const Diagnostic error{.message = message, .rendered = concat("unpoint: error: ", message, '\n')};
  return new UnpointResult(status, {{.diagnostics = {error}}});
} catch (const std::exception &) {
  return nullptr;
}

UnpointResult *run(UnpointCompiler *compiler, const UnpointJob *job, bool onlyInspect) noexcept try {
  if (!compiler || !job) return nullptr;
  protocol::Job content = job->toSend();
  const ThreadCancellationOff untilTheEnd;
  const api::Interruption interruption(job->cancellation, job->timeLimit);
  content.onlyInspect = onlyInspect;
  protocol::Reply reply = compiler->pool->run(content, interruption);
  const auto status = static_cast<UnpointStatus>(reply.result.status);
  return new UnpointResult(status, std::move(reply));
} catch (const api::Failure &failure) {
  return failed(failure.status, failure.what());
} catch (const std::bad_alloc &) {
  return nullptr;
} catch (const std::exception &error) {
  return failed(UNPOINT_SYSTEM_ERROR, error.what());
}

} // namespace

protocol::Job UnpointJob::toSend() const {
  if (fault) std::rethrow_exception(fault);
  protocol::Job job = content;
  std::error_code removed; // a job in memory needs no working folder
  job.workingFolder = std::filesystem::current_path(removed);
  return job;
}

const char *unpoint_version() { return UNPOINT_VERSION; }

UnpointCompiler *unpoint_compiler_create(const char *program) { return createOrNull<UnpointCompiler>(program); }

void unpoint_compiler_destroy(UnpointCompiler *compiler) {
  const ThreadCancellationOff untilTheEnd;
  delete compiler;
}

UnpointJob *unpoint_job_create() { return createOrNull<UnpointJob>(); }
void unpoint_job_destroy(UnpointJob *job) { delete job; }

void unpoint_job_add_file(UnpointJob *job, const char *path) {
  change(job, [&](protocol::Job &content) { content.inputs.emplace_back(required(path, "a path")); });
}

void unpoint_job_add_source(UnpointJob *job, const char *path, const void *data, size_t size) {
  unpoint_job_add_header(job, path, data, size);
  unpoint_job_add_file(job, path);
}

void unpoint_job_add_header(UnpointJob *job, const char *path, const void *data, size_t size) {
  change(job, [&](protocol::Job &content) {
    content.memoryFiles.emplace_back(required(path, "a path"), std::string(size ? required(data, "data") : "", size));
  });
}

void unpoint_job_add_option(UnpointJob *job, const char *word) {
  change(job, [&](protocol::Job &content) { content.options.emplace_back(required(word, "an option")); });
}

void unpoint_job_set_deadline(UnpointJob *job, uint32_t milliseconds) {
  if (job) job->timeLimit = std::chrono::milliseconds(milliseconds);
}

void unpoint_job_cancel(UnpointJob *job) {
  const ThreadCancellationOff untilTheEnd;
  if (job) job->cancellation.request();
}

UnpointResult *unpoint_compile(UnpointCompiler *compiler, const UnpointJob *job) { return run(compiler, job, false); }
UnpointResult *unpoint_inspect(UnpointCompiler *compiler, const UnpointJob *job) { return run(compiler, job, true); }

void unpoint_result_destroy(UnpointResult *result) { delete result; }

UnpointStatus unpoint_result_status(const UnpointResult *result) {
  return result ? result->status : UNPOINT_SYSTEM_ERROR;
}

const void *unpoint_result_code(const UnpointResult *result) { return result ? result->reply.result.code.c_str() : ""; }
size_t unpoint_result_code_size(const UnpointResult *result) { return result ? result->reply.result.code.size() : 0; }

const char *unpoint_result_reflection(const UnpointResult *result) {
  return result ? result->reply.reflection.c_str() : "";
}

const char *unpoint_result_messages(const UnpointResult *result) {
  return result ? result->messages.c_str() : outOfMemory.rendered;
}

const UnpointDiagnostic *unpoint_result_diagnostic(const UnpointResult *result, size_t index) {
  if (!result) return index ? nullptr : &outOfMemory;
  return index < result->diagnostics.size() ? &result->diagnostics[index] : nullptr;
}

const char *unpoint_result_dependency(const UnpointResult *result, size_t index) {
  return result && index < result->reply.result.dependencies.size() ? result->reply.result.dependencies[index].c_str()
                                                                    : nullptr;
}
