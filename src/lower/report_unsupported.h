#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Reports each error marker, undefined function and undefined variable that the entry point still reaches, with the
/// calls that lead to it. Needs direct calls. Changes nothing.
PassFunction reportUnsupported;

} // namespace unpoint::lower
