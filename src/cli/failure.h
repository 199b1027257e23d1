#pragma once

#include "core/text.h"
#include "unpoint/diagnostic.h"

#include <stdexcept>

namespace unpoint::cli {

/// Ends the command. `main` prints the message and exits with the status.
struct Failure : std::runtime_error {
  Failure(Status status, const std::string &message) : std::runtime_error(message), status(status) {}
  Status status;
};

template <class... Pieces> [[noreturn]] void wrongUsage(const Pieces &...pieces) {
  throw Failure(Status::WrongUsage, concat(pieces...));
}

template <class... Pieces> [[noreturn]] void refuse(const Pieces &...pieces) {
  throw Failure(Status::Refused, concat(pieces...));
}

} // namespace unpoint::cli
