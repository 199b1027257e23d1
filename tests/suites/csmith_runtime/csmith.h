// Takes the place of Csmith's own header. The program's `main` becomes a function that the kernel calls, and each
// variable that it would add to its checksum is folded into the next word of the output.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

#define FUNC_NAME(operation) (safe_##operation)
#define LOG_EXEC
#define LOG_INDEX
#define STATIC static
#define UNDEFINED(fallback) (fallback)
#include <csmith/safe_math.h>

enum { OUTPUT_WORDS = 256 };

static uint32_t *output;
static uint32_t folded;

static void fold(uint64_t value) {
  uint32_t *word = &output[folded++ % OUTPUT_WORDS];
  *word = (*word * 31 + (uint32_t)(value >> 32)) * 31 + (uint32_t)value;
}

static int csmith_main(void);

void k(uint32_t *out) {
  output = out;
  csmith_main();
}

#define main csmith_main
#define transparent_crc(value, name, verbose) fold(value)
#define crc32_gentab() ((void)0)
#define platform_main_begin() ((void)0)
#define platform_main_end(checksum, verbose) ((void)0)
#define printf(...) ((void)0)
