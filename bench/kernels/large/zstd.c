#include "large.h"

// The native compile for AMD is preprocessed by the host, whose system headers need this macro.
#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#undef __x86_64__

#define ZSTD_DISABLE_ASM
#define ZSTD_NO_INTRINSICS
#define ZSTD_TRACE 0
#define DYNAMIC_BMI2 0
#define ZSTD_DEPS_MALLOC
#define ZSTD_malloc(size) NULL
#define ZSTD_calloc(count, size) NULL
#define ZSTD_free(block) ((void)(block))
#define ZSTD_STRIP_ERROR_STRINGS
#define XXH_INLINE_ALL
#include <common/entropy_common.c>
#include <common/error_private.c>
#include <common/fse_decompress.c>
#include <common/zstd_common.c>
#include <decompress/huf_decompress.c>
#include <decompress/zstd_ddict.c>
#include <decompress/zstd_decompress.c>
#include <decompress/zstd_decompress_block.c>

void k(uint32_t *out, const uint32_t *in) {
  Arena arena = arena_in(out);
  unsigned char *text = take(&arena, 8192);
  ZSTD_DCtx *state = ZSTD_initStaticDCtx(take(&arena, sizeof *state), sizeof *state);
  const size_t length = ZSTD_decompressDCtx(state, text, 8192, in + 1, in[0]);
  if (!ZSTD_isError(length)) report(out, text, length);
}
