// Integers of two words.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<33, 48, 64>(out, in); }
