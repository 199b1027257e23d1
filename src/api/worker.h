#pragma once

#include "abi/protocol.h"
#include "api/interruption.h"

#include <sys/types.h>

namespace unpoint::api {

/// A process that runs `unpoint serve`, in a session of its own so that the host's terminal does not signal it.
class Worker {
public:
  Worker(const std::string &program, const std::vector<std::string> &environment);
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker() { stop(); }

  /// Whether it still runs, and is not the worker of a process that this one was forked from.
  bool isUsable() const;

  /// Throws a `Failure` if it is interrupted or the worker ends. The worker is then of no more use.
  protocol::Reply run(const protocol::Job &job, const Interruption &interruption);

private:
  void send(std::string_view bytes, const Interruption &interruption);
  protocol::Reply receive(const Interruption &interruption);
  /// Returns the status that `waitpid` gave, unless the host has taken it.
  std::optional<int> stop();
  [[noreturn]] void reportEnd();

  Descriptor socket;
  Descriptor output; ///< a file in memory, with all that it has printed during this job
  pid_t host = getpid();
  pid_t process = 0;
  bool isBusy = false; ///< or in doubt: it is not given long to exit
};

} // namespace unpoint::api
