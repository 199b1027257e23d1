#pragma once

namespace unpoint::cli {

/// Asks for large pages under the first part of the heap. Passes chase pointers through all of it, and with small pages
/// each step gets slower as the program grows.
void useLargePages();

} // namespace unpoint::cli
