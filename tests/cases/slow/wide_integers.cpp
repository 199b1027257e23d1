// Integers of three and four words.
#include "integers.h"

void k(uint32_t *out, const uint32_t *in) { sweepWidths<65, 128>(out, in); }
