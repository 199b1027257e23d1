// Integers of at most one word.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<7, 8, 16, 24, 32>(out, in); }
