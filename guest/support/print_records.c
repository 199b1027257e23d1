// What a call of printf needs to write its record. docs/reflection.md describes the print buffer.
#include <stdint.h>

enum { WORDS_ASKED_FOR, RECORDS_LOST, HEADER_WORDS };

/// Returns the index of the record's first word, or 0 if there is no room.
uint32_t __unpoint_print_reserve(uint32_t *buffer, uint32_t capacity, uint32_t words) {
  // Asking stops once the buffer is full, so that the count cannot wrap round.
  if (__atomic_load_n(&buffer[WORDS_ASKED_FOR], __ATOMIC_RELAXED) < capacity) {
    const uint32_t start = HEADER_WORDS + __atomic_fetch_add(&buffer[WORDS_ASKED_FOR], words, __ATOMIC_RELAXED);
    if (start + words <= capacity) return start;
  }
  __atomic_fetch_add(&buffer[RECORDS_LOST], 1, __ATOMIC_RELAXED);
  return 0;
}

uint32_t __unpoint_print_length(const char *text, uint32_t limit) {
  uint32_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

void __unpoint_print_string(uint32_t *words, const char *text, uint32_t length) {
  words[0] = length;
  uint32_t word = 0;
  for (uint32_t at = 0; at < length; at++) {
    word = (at % 4 ? word : 0) | (uint32_t)(uint8_t)text[at] << at % 4 * 8;
    words[1 + at / 4] = word;
  }
}
