#pragma once

#include "api/calls.h"
#include "runtime/program.h"

#include <set>

/// A parsed program, and the workers that compile its kernels as launches ask for them.
struct UnpointProgram {
  UnpointProgram(const UnpointDevice &device, const UnpointCompiler &compiler, const UnpointJob &given);
  /// One of its kernels, under more options.
  UnpointProgram(const UnpointProgram &whole, const unpoint::Signature &kernel, std::span<const char *const> options);

  /// Those that have come up since the last call, each only once.
  std::string takeWarnings();

  std::string signatures;
  std::optional<unpoint::runtime::Program> kernels;

private:
  void load(unpoint::api::Cancellation &cancellation);
  unpoint::protocol::Reply run(const unpoint::protocol::Job &content, unpoint::api::Cancellation &cancellation);

  UnpointDevice device;
  std::shared_ptr<unpoint::api::Pool> pool;
  unpoint::protocol::Job job;
  std::chrono::milliseconds timeLimit;
  std::mutex warning;
  std::set<std::string> knownWarnings;
  std::string newWarnings;
};
