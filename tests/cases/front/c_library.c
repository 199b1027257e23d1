// The C library's string, character and sorting routines, on run-time text.
#include "../case.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) { return *(const uint16_t *)a - *(const uint16_t *)b; }
static uint32_t sign(int order) { return (order > 0) - (order < 0) + 1; }
static uint32_t place(const void *found, const void *start) { return found ? (char *)found - (char *)start : 99; }

void k(uint32_t *out, const uint32_t *in) {
  OWN_WORDS;
  char text[13] = {0}, word[4] = {0}, joined[24];
  for (int i = 0; i < 12; i++) text[i] = "abAB, \xe9"[in[i] % 7];
  text[6 + in[12] % 7] = 0;
  strncpy(word, text + in[13] % 5, in[14] % 4);

  out[0] = strlen(text) | strnlen(text, in[0] % 16) << 8;
  out[1] = sign(strcmp(text, word)) | sign(strncmp(text, text + 2, in[1] % 4)) << 2 |
           sign(memcmp(text, text + 3, in[2] % 4)) << 4 | sign(strcasecmp(word, "ab")) << 6;
  out[2] = place(strchr(text, word[0]), text) | place(strrchr(text, word[1]), text) << 8;
  out[3] = place(strstr(text, word), text) | place(memchr(text, ',', in[3] % 12), text) << 8;
  out[4] = strspn(text, word) | strcspn(text, word) << 8 | place(strpbrk(text, word), text) << 16;
  strncat(strcat(strcpy(joined, word), text), word, 2);
  for (char *token = strtok(joined, ", "); token; token = strtok(NULL, ", ")) out[5] = out[5] * 31 + strlen(token);

  const int c = in[4] % 256;
  out[6] = !isalnum(c) | !isalpha(c) << 1 | !isblank(c) << 2 | !iscntrl(c) << 3 | !isgraph(c) << 4 | !isprint(c) << 5 |
           !ispunct(c) << 6 | !isspace(c) << 7 | !isxdigit(c) << 8 | toupper(c) << 16 | (uint32_t)tolower(c) << 24;

  uint16_t keys[10];
  memcpy(keys, in, sizeof keys);
  const uint16_t wanted = keys[in[5] % 10] + in[6] % 2;
  qsort(keys, 10, sizeof *keys, compare);
  memcpy(out + 7, keys, sizeof keys);
  out[12] = bsearch(&wanted, keys, 10, sizeof *keys, compare) != NULL;
  out[13] = div(in[7], 77).rem;
}
