#include "api/worker.h"

#include "core/text.h"

#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace unpoint::api {
namespace {

using namespace std::chrono_literals;

constexpr const char *starting = "cannot start a worker";
/// How long a worker gets to clean up and exit before it is killed.
constexpr auto graceWhenBusy = 100ms;
constexpr auto graceWhenIdle = 10s;
constexpr size_t longestOutput = 64 << 10;

/// A copy whose number is none of those that the worker is given. A host may have closed its standard streams.
Descriptor outOfTheWay(const Descriptor &descriptor) {
  return Descriptor(checked(fcntl(*descriptor, F_DUPFD_CLOEXEC, protocol::workerSocket + 1), starting));
}

/// Nothing passes from the host to the worker but these two descriptors: no other file, and no state of a signal.
pid_t spawn(const std::string &program, const std::vector<std::string> &environment, int socket, int output) {
  const char *arguments[] = {program.c_str(), "serve", nullptr};
  std::vector<const char *> variables(environment.size() + 1);
  for (size_t index = 0; index < environment.size(); ++index) variables[index] = environment[index].c_str();

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  int error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    if (!error) error = posix_spawn_file_actions_adddup2(&files, output, stream);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, socket, protocol::workerSocket);
  if (!error) error = posix_spawn_file_actions_addclosefrom_np(&files, protocol::workerSocket + 1);

  pid_t process = 0;
  if (!error)
    error = posix_spawn(&process, program.c_str(), &files, &attributes, const_cast<char **>(arguments),
                        const_cast<char **>(variables.data()));
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (error) throw std::system_error(error, std::generic_category(), concat("cannot start '", program, '\''));
  return process;
}

void waitForHangUp(int socket, std::chrono::milliseconds patience) {
  const auto end = std::chrono::steady_clock::now() + patience;
  pollfd watched{socket};
  while (patience > 0ms && poll(&watched, 1, patience.count()) <= 0)
    patience = std::chrono::ceil<std::chrono::milliseconds>(end - std::chrono::steady_clock::now());
}

bool shouldRetry() { return errno == EINTR || errno == EAGAIN; }

} // namespace

Worker::Worker(const std::string &program, const std::vector<std::string> &environment)
    : output(outOfTheWay(Descriptor(checked(memfd_create("unpoint-output", MFD_CLOEXEC), starting)))) {
  checked(fcntl(*output, F_SETFL, O_APPEND), starting);
  int ends[2];
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), starting);
  const Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  socket = outOfTheWay(ours);
  process = spawn(program, environment, *outOfTheWay(theirs), *output);
}

bool Worker::isUsable() const {
  pollfd watched{*socket, POLLIN};
  return host == getpid() && poll(&watched, 1, 0) == 0;
}

protocol::Reply Worker::run(const protocol::Job &job, const Interruption &interruption) {
  isBusy = true;
  checked(ftruncate(*output, 0), starting);
  send(protocol::encode(job), interruption);
  protocol::Reply reply = receive(interruption);
  isBusy = reply.isLast;
  return reply;
}

void Worker::send(std::string_view bytes, const Interruption &interruption) {
  while (!bytes.empty()) {
    interruption.waitFor(*socket, POLLOUT);
    const ssize_t sent = ::send(*socket, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
      bytes.remove_prefix(sent);
    else if (!shouldRetry())
      reportEnd();
  }
}

protocol::Reply Worker::receive(const Interruption &interruption) {
  std::string received;
  std::vector<char> chunk(64 << 10);
  std::optional<encoding::Decoder> message;
  while (!(message = protocol::wholeMessage(received))) {
    interruption.waitFor(*socket, POLLIN);
    const ssize_t count = recv(*socket, chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count > 0)
      received.append(chunk.data(), count);
    else if (count == 0 || !shouldRetry())
      reportEnd();
  }
  protocol::Reply reply;
  message->get(reply);
  return reply;
}

std::optional<int> Worker::stop() {
  const pid_t child = std::exchange(process, 0);
  if (!child || host != getpid()) return std::nullopt;
  shutdown(*socket, SHUT_WR);
  waitForHangUp(*socket, isBusy ? graceWhenBusy : graceWhenIdle);
  // A host that reaps every child frees the number for another process, which must not get the signal.
  if (siginfo_t state; waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) != 0) return std::nullopt;
  kill(-child, SIGKILL);
  int status = 0;
  return TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child ? std::optional(status) : std::nullopt;
}

/// The program ends itself at a crash or a limit, with the message and the status that the command line would give.
void Worker::reportEnd() {
  const std::optional<int> status = stop();
  std::string text(longestOutput, '\0');
  text.resize(std::max<ssize_t>(pread(*output, text.data(), text.size(), 0), 0));
  text.erase(text.find_last_not_of('\n') + 1);
  for (const std::string_view prefix : {"unpoint: ", "error: "})
    if (text.starts_with(prefix)) text.erase(0, prefix.size());

  for (const UnpointStatus own : {UNPOINT_REFUSED, UNPOINT_WRONG_USAGE, UNPOINT_INTERNAL_ERROR})
    if (status && WIFEXITED(*status) && WEXITSTATUS(*status) == int{own} && !text.empty()) throw Failure(own, text);
  const std::string how = !status              ? ""
                          : WIFEXITED(*status) ? concat(" with status ", WEXITSTATUS(*status))
                                               : concat(" by signal ", WTERMSIG(*status));
  throw Failure(UNPOINT_SYSTEM_ERROR, concat("the worker ended", how, text.empty() ? "" : ": ", text));
}

} // namespace unpoint::api
