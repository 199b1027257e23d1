// What the C library and its worker, `unpoint serve`, send each other. A message is its length, then its members.
#pragma once

#include "abi/records.h"

namespace unpoint::protocol {

/// Rises with every change to the messages or to records.h: an upgrade can replace the program under a running host.
inline constexpr uint32_t version = 7;

/// The worker's end of a socket. When the other end closes, the worker stops whatever it is doing and exits.
inline constexpr int workerSocket = 3;

struct Job {
  uint32_t version = protocol::version;
  bool onlyInspect = false;
  std::string workingFolder;
  std::vector<std::string> inputs;
  std::vector<std::string> options;
  std::vector<std::pair<std::string, std::string>> memoryFiles;
  /// That the code is to run on at once. Then inspecting gives a program too, which later jobs send in place of the
  /// inputs. All go through the cache.
  std::optional<DeviceInfo> device;
  ParsedProgram program;
  std::string entry; ///< if any, it takes the place of those that the options name
};

struct Reply {
  Result result; ///< with every diagnostic rendered, and with entries and signatures only for a device
  std::string reflection;
  bool isLast = false; ///< the worker should get no more jobs
};

std::string encode(const auto &message) { return encoding::encode(encoding::encode(message)); }

/// The members of the message that `received` starts with, once all of them have arrived.
inline std::optional<encoding::Decoder> wholeMessage(std::string_view received) {
  if (received.size() < sizeof(encoding::Length)) return std::nullopt;
  encoding::Decoder decoder{received};
  const auto length = decoder.next<encoding::Length>();
  return decoder.rest.size() < length ? std::nullopt : std::optional(decoder);
}

} // namespace unpoint::protocol

namespace unpoint::encoding {
UNPOINT_RECORD(protocol::Job, version, onlyInspect, workingFolder, inputs, options, memoryFiles, device, program,
               entry);
UNPOINT_RECORD(protocol::Reply, result, reflection, isLast);
} // namespace unpoint::encoding
