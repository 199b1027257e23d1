// What the C library and its worker, `unpoint serve`, send each other. Both run on one machine, so numbers go as they
// lie in memory. A message is its length, then its fields; a string or list is its length, then its items.
#pragma once

#include "unpoint/diagnostic.h"

#include <cstring>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace unpoint::protocol {

/// Rises with every change to the messages: an upgrade can replace the program under a host that is running.
inline constexpr uint32_t version = 1;

/// The worker's end of a socket. When the other end closes, the worker stops whatever it is doing and exits.
inline constexpr int workerSocket = 3;

using Length = uint64_t;

struct Job {
  uint32_t version = protocol::version;
  bool onlyInspect = false;
  std::string workingFolder;
  std::vector<std::string> inputs;
  std::vector<std::string> options;
  std::vector<std::pair<std::string, std::string>> memoryFiles;
};

struct Reply {
  Status status = Status::Done;
  std::string code;
  std::string reflection;
  std::string log;
  std::vector<Diagnostic> diagnostics; ///< all rendered
  std::vector<std::string> dependencies;
  bool isLast = false; ///< the worker should get no more jobs
};

template <class T, class Wanted>
concept Is = std::is_same_v<std::remove_const_t<T>, Wanted>;

void eachField(Is<Job> auto &job, auto &visit) {
  visit(job.version, job.onlyInspect, job.workingFolder, job.inputs, job.options, job.memoryFiles);
}
void eachField(Is<Reply> auto &reply, auto &visit) {
  visit(reply.status, reply.code, reply.reflection, reply.log, reply.diagnostics, reply.dependencies, reply.isLast);
}
void eachField(Is<Diagnostic> auto &diagnostic, auto &visit) {
  auto &[file, line, column] = diagnostic.position;
  visit(diagnostic.severity, file, line, column, diagnostic.message, diagnostic.rendered);
}
void eachField(Is<std::pair<std::string, std::string>> auto &pair, auto &visit) { visit(pair.first, pair.second); }

struct Encoder {
  std::string bytes = std::string(sizeof(Length), '\0');

  void operator()(const auto &...fields) { (put(fields), ...); }

  void put(const std::string &text) {
    put(Length{text.size()});
    bytes += text;
  }
  template <class T> void put(const std::vector<T> &items) {
    put(Length{items.size()});
    for (const T &item : items) put(item);
  }
  template <class T> void put(const T &value) {
    if constexpr (std::is_scalar_v<T>)
      bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
    else
      eachField(value, *this);
  }
};

struct Decoder {
  std::string_view rest;

  void operator()(auto &...fields) { (get(fields), ...); }

  std::string_view take(Length count) {
    if (count > rest.size()) throw std::runtime_error("the library and its worker do not understand each other");
    return std::exchange(rest, rest.substr(count)).substr(0, count);
  }
  Length length() {
    Length count = 0;
    get(count);
    return count;
  }
  void get(std::string &text) { text = take(length()); }
  template <class T> void get(std::vector<T> &items) {
    for (Length count = length(); count; --count) get(items.emplace_back());
  }
  template <class T> void get(T &value) {
    if constexpr (std::is_scalar_v<T>)
      take(sizeof value).copy(reinterpret_cast<char *>(&value), sizeof value);
    else
      eachField(value, *this);
  }
};

std::string encode(const auto &message) {
  Encoder encoder;
  encoder(message);
  const Length length = encoder.bytes.size() - sizeof length;
  std::memcpy(encoder.bytes.data(), &length, sizeof length);
  return std::move(encoder.bytes);
}

/// The fields of the message that `received` starts with, once all of them have arrived.
inline std::optional<Decoder> wholeMessage(std::string_view received) {
  if (received.size() < sizeof(Length)) return std::nullopt;
  Decoder decoder{received};
  const Length length = decoder.length();
  return decoder.rest.size() < length ? std::nullopt : std::optional(decoder);
}

} // namespace unpoint::protocol
