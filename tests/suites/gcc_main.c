// Runs one of GCC's test programs as a kernel, and records how it ended. gcc.py defines ARGUMENTS.
enum { UNFINISHED, PASSED, FAILED };

int main();
static _Thread_local unsigned *verdict;

__attribute__((weak)) void exit(int status) {
  *verdict = status ? FAILED : PASSED;
  __builtin_trap();
}

__attribute__((weak)) void abort(void) {
  *verdict = FAILED;
  __builtin_trap();
}

void run_main(unsigned *out) {
  verdict = out;
  *out = main(ARGUMENTS) ? FAILED : PASSED;
}
