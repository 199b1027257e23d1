#pragma once

#include "core/text.h"
#include "unpoint/diagnostic.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace unpoint {

/// Collects the messages of one request.
class Diagnostics {
public:
  void add(Diagnostic diagnostic) {
    if (diagnostic.severity == Severity::Error && outcome == Status::Done) outcome = Status::Refused;
    messages.push_back(std::move(diagnostic));
  }
  void error(SourcePosition at, std::string text) { add({Severity::Error, std::move(at), std::move(text)}); }
  void warning(SourcePosition at, std::string text) { add({Severity::Warning, std::move(at), std::move(text)}); }
  void note(SourcePosition at, std::string text) { add({Severity::Note, std::move(at), std::move(text)}); }
  /// An error in the options, not in the program.
  void usageError(std::string text) {
    error({}, std::move(text));
    outcome = Status::WrongUsage;
  }
  void append(const Diagnostics &other) {
    messages.insert(messages.end(), other.messages.begin(), other.messages.end());
    outcome = std::max(outcome, other.outcome);
  }

  bool failed() const { return outcome != Status::Done; }
  Status status() const { return outcome; }
  const std::vector<Diagnostic> &all() const { return messages; }

private:
  std::vector<Diagnostic> messages;
  Status outcome = Status::Done;
};

/// A bug in the compiler. The driver catches it and reports `Status::InternalError`.
struct InternalError : std::logic_error {
  using std::logic_error::logic_error;
};

template <class... Pieces> [[noreturn]] void internalError(const Pieces &...pieces) {
  throw InternalError(concat(pieces...));
}

/// The line and a caret below it, as a message shows them; nothing if the position is not in `source`.
std::string quoteSource(const SourcePosition &position, std::string_view source);

} // namespace unpoint
