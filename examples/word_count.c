// Counts the words of a text by their length. It reads single bytes, walks pointers and calls the C library, on devices
// that have neither bytes nor pointers.
//
//   unpoint run examples/word_count.c --threads 20000 --arg text=LICENSE --arg lengths=zeros:64
#include <ctype.h>
#include <stdatomic.h>
#include <unpoint/gpu.h>

UNPOINT_KERNEL void word_count(const unsigned char *text, atomic_uint *lengths) {
  const uint32_t size = UNPOINT_LENGTH(text), i = unpoint_global_id(0);
  if (i >= size || !isalpha(text[i]) || (i > 0 && isalpha(text[i - 1]))) return;

  const unsigned char *word = text + i, *end = word;
  while (end < text + size && isalpha(*end)) end++;
  if (end - word < UNPOINT_LENGTH(lengths)) atomic_fetch_add(&lengths[end - word], 1);
}
