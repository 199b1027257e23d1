// A `.npy` file is refused, or gives an array that survives being written and read again.
#include "formats/array.h"
#include "fuzzer.h"

using namespace unpoint;
using namespace unpoint::formats;

void check(std::string_view input) {
  Array array;
  try {
    array = decodeNpy(input);
  } catch (const RunError &) {
    return;
  }
  assert(!preview(array.type, array.bytes).empty());
  const Array again = decodeNpy(encodeNpy(array.type, array.bytes));
  assert(again.bytes == array.bytes && again.type.shape == array.type.shape && again.type.record == array.type.record);
}
