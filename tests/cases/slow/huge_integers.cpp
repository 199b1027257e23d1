// Integers that are wider than any processor's.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<256>(out, in); }
