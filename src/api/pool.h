#pragma once

#include "api/worker.h"

#include <memory>

namespace unpoint::api {

/// Keeps workers between jobs, and starts another whenever all are busy.
class Pool {
public:
  /// `program` may be null, for the one that was installed with the library.
  explicit Pool(const char *program);

  protocol::Reply run(const protocol::Job &job, const Interruption &interruption);

private:
  std::unique_ptr<Worker> takeIdle();

  std::string program;
  std::vector<std::string> environment;
  std::mutex mutex;
  std::vector<std::unique_ptr<Worker>> idle;
};

} // namespace unpoint::api
