// Integers of at most half a word.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<7, 8, 16>(out, in); }
