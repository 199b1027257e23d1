// What `unpoint run --compare` and `unpoint-cpu` leave each other, each in a file.
#pragma once

#include "abi/parameters.h"
#include "abi/records.h"

namespace unpoint::protocol {

struct CpuJob {
  std::string bitcode; ///< from `compileForCpu`
  EntryPoint entry;    ///< likewise, but with the device's region numbers, so that stored pointers agree
  Grid grid;
  std::vector<Bytes> arguments; ///< as in a `Launch`
};

struct CpuReply {
  std::vector<Bytes> arguments;
  std::optional<Diagnostic> fault; ///< a trap, or why it could not be run
};

} // namespace unpoint::protocol

namespace unpoint::encoding {
UNPOINT_RECORD(protocol::CpuJob, bitcode, entry, grid, arguments);
UNPOINT_RECORD(protocol::CpuReply, arguments, fault);
} // namespace unpoint::encoding
