#include "front/bitcode/sandbox.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/ErrorHandling.h>

#include <csignal>
#include <fstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace unpoint::front {
namespace {

constexpr uint64_t mebibyte = 1 << 20;
/// Of processor time, so that a busy machine refuses nothing more.
constexpr uint64_t baseSeconds = 2, secondsPerMebibyte = 8;
constexpr uint64_t baseBytes = 128 * mebibyte, bytesPerByte = 256;
/// A process that waits uses no processor time, so the clock ends it, after this many times as long.
constexpr uint64_t patience = 60;

uint64_t secondsFor(size_t inputSize) { return baseSeconds + secondsPerMebibyte * inputSize / mebibyte; }
uint64_t bytesFor(size_t inputSize) { return baseBytes + bytesPerByte * inputSize; }

/// Calls `move` on what is left of the bytes until it has taken them all. False if the other end is gone.
template <class Byte, class Move> bool transfer(Move move, int socket, Byte *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = sys::RetryAfterSignal(-1, move, socket, bytes + done, size - done, MSG_NOSIGNAL);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

bool sendMessage(int socket, StringRef message) {
  const uint64_t size = message.size();
  return transfer(::send, socket, reinterpret_cast<const char *>(&size), sizeof size) &&
         transfer(::send, socket, message.begin(), size);
}

std::optional<std::string> receiveMessage(int socket, uint64_t longest) {
  uint64_t size = 0;
  if (!transfer(::recv, socket, reinterpret_cast<char *>(&size), sizeof size) || size > longest) return std::nullopt;
  std::string message(size, '\0');
  if (!transfer(::recv, socket, message.data(), size)) return std::nullopt;
  return message;
}

/// What `RLIMIT_DATA` counts.
uint64_t writableBytes() {
  uint64_t pages = 0;
  std::ifstream figures("/proc/self/statm");
  for (unsigned column = 0; column < 6; ++column) figures >> pages;
  return pages * getpagesize();
}

/// Zero stops the timers. The signal of either ends the process.
void limitTime(uint64_t seconds) {
  const itimerval timer{.it_value = {.tv_sec = static_cast<time_t>(seconds)}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  alarm(patience * seconds);
}

void limitMemory(uint64_t moreBytes) {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, writableBytes() + moreBytes);
  setrlimit(RLIMIT_DATA, &limit);
}

/// Leaves no way for a fault to reach the parent's handlers or files, or to dump core.
void cutTies(int socket) {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  prctl(PR_SET_DUMPABLE, 0);
  dup2(socket, STDIN_FILENO);
  closefrom(STDIN_FILENO + 1);
  remove_fatal_error_handler();
  install_fatal_error_handler([](void *, const char *, bool) { std::_Exit(EXIT_FAILURE); });
}

[[noreturn]] void serve(Sandbox::Function function, int socket) {
  try {
    cutTies(socket);
    while (const std::optional<std::string> input = receiveMessage(STDIN_FILENO, UINT64_MAX)) {
      limitTime(secondsFor(input->size()));
      limitMemory(bytesFor(input->size()));
      const std::string output = function(*input);
      limitTime(0);
      sendMessage(STDIN_FILENO, output);
    }
  } catch (...) {
    std::_Exit(EXIT_FAILURE);
  }
  std::_Exit(EXIT_SUCCESS);
}

} // namespace

class Sandbox::Process {
public:
  explicit Process(Function function) {
    // Otherwise another thread's child could hold this one's end of the socket, and hide its death.
    static std::mutex forking;
    const std::scoped_lock lock(forking);
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())) cannotStart(errno);
    id = fork();
    if (id == 0) serve(function, ends[1]);
    const int error = errno;
    close(ends[1]);
    socket = ends[0];
    if (id > 0) return;
    close(socket);
    cannotStart(error);
  }
  Process(const Process &) = delete;
  Process &operator=(const Process &) = delete;
  ~Process() { end(); }

  std::optional<std::string> call(StringRef input) const {
    return sendMessage(socket, input) ? receiveMessage(socket, bytesFor(input.size())) : std::nullopt;
  }

  /// Returns the signal that ended it, if one did.
  int end() {
    if (!id) return 0;
    shutdown(socket, SHUT_RDWR);
    close(socket);
    int status = 0;
    sys::RetryAfterSignal(-1, waitpid, std::exchange(id, 0), &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  }

private:
  [[noreturn]] static void cannotStart(int error) {
    throw std::system_error(error, std::generic_category(), "cannot start a process");
  }

  pid_t id = 0;
  int socket = -1;
};

Sandbox::Sandbox(Function function) : function(function) {}
Sandbox::~Sandbox() = default;

std::unique_ptr<Sandbox::Process> Sandbox::takeIdle() {
  const std::scoped_lock lock(mutex);
  if (idle.empty()) return nullptr;
  std::unique_ptr<Process> process = std::move(idle.back());
  idle.pop_back();
  return process;
}

Expected<std::string> Sandbox::call(StringRef input) {
  std::unique_ptr<Process> process = takeIdle();
  for (bool isRetry = false;; isRetry = true) {
    const bool isFresh = !process;
    if (isFresh) process = std::make_unique<Process>(function);
    if (std::optional<std::string> output = process->call(input)) {
      const std::scoped_lock lock(mutex);
      idle.push_back(std::move(process));
      return std::move(*output);
    }
    const int signal = std::exchange(process, nullptr)->end();
    // The input may be blameless: an earlier one can have harmed the process, or another thread held a lock at the
    // fork.
    if (!isRetry && (!isFresh || signal == SIGALRM)) continue;
    return createStringError(signal == SIGPROF || signal == SIGALRM ? "took too long" : "crashed or ran out of memory");
  }
}

} // namespace unpoint::front
