// A failed check of the checked containers is a failed assertion: there is no terminal to describe them on.
#pragma once

#include_next <debug/macros.h>

__attribute__((__noreturn__)) void __unpoint_misuse(const char *, const char *, unsigned,
                                                    const char *) throw() __asm__("__assert_fail");

#undef _GLIBCXX_DEBUG_VERIFY_COND_AT
#define _GLIBCXX_DEBUG_VERIFY_COND_AT(condition, message, file, line, function)                                        \
  if (!bool(condition)) ::__unpoint_misuse("a checked container or iterator was misused", file, line, function)
