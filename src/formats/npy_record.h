#pragma once

#include "formats/array.h"

namespace unpoint::formats {

/// One scalar in a record of a `.npy` file.
struct RecordLane {
  std::string member;          ///< the outermost one that holds it
  std::optional<Field> number; ///< none for padding, text and complex numbers
};

/// The first `limit` scalars, in order, of what `ArrayType::record` describes.
std::vector<RecordLane> lanesOfRecord(std::string_view record, size_t limit);

} // namespace unpoint::formats
