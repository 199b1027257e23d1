// glibc tells the word size by the processor's macros, and without them makes `uintptr_t` 32 bits wide.
#define __WORDSIZE 64
#define __WORDSIZE_TIME64_COMPAT32 1
#define __SYSCALL_WORDSIZE 64
