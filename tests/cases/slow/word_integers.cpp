// Integers of most of a word, and of all of it.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<24, 32>(out, in); }
