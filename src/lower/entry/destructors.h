#pragma once

#include "lower/context.h"

namespace unpoint::lower {

/// Needs: the constructors that no one sees are gone.
/// Guarantees: before it returns, the entry point destroys the `thread_local` variables that it has constructed.
/// What else would run at the program's end gets a warning, if a user could miss it.
PassFunction callDestructors;

} // namespace unpoint::lower
