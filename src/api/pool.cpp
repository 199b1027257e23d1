#include "api/pool.h"

#include <dlfcn.h>
#include <filesystem>

namespace unpoint::api {
namespace {

namespace fs = std::filesystem;

/// Beside the library, as in a build tree, or else where `cmake --install` puts it.
std::string findOwnProgram() noexcept try {
  Dl_info library{};
  dladdr(reinterpret_cast<void *>(findOwnProgram), &library);
  const fs::path folder = fs::canonical(library.dli_fname).parent_path();
  const fs::path beside = folder / "unpoint";
  return fs::is_regular_file(beside) ? beside : (folder / UNPOINT_LIBRARY_TO_PROGRAM).lexically_normal();
} catch (const std::exception &) {
  return {};
}

/// Found on loading, because the library's path may be relative to a working folder that changes. Never freed, because
/// the host may compile while it exits.
const std::string &ownProgram = *new std::string(findOwnProgram());

} // namespace

Pool::Pool(const char *program) : program(ownProgram) {
  if (std::error_code ignored; program) this->program = fs::absolute(program, ignored);
  for (char **variable = environ; variable && *variable; ++variable) environment.emplace_back(*variable);
}

std::unique_ptr<Worker> Pool::takeIdle() {
  const std::scoped_lock lock(mutex);
  while (!idle.empty()) {
    std::unique_ptr<Worker> worker = std::move(idle.back());
    idle.pop_back();
    if (worker->isUsable()) return worker;
  }
  return nullptr;
}

protocol::Reply Pool::run(const protocol::Job &job, const Interruption &interruption) {
  interruption.check();
  std::unique_ptr<Worker> worker = takeIdle();
  if (!worker) worker = std::make_unique<Worker>(program, environment);
  protocol::Reply reply = worker->run(job, interruption);
  if (!reply.isLast) {
    const std::scoped_lock lock(mutex);
    idle.push_back(std::move(worker));
  }
  return reply;
}

} // namespace unpoint::api
