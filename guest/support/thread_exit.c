// The destructors of an invocation's thread_local variables.
enum { MOST_DESTRUCTORS = 32 };

#define PRIVATE __attribute__((section(".invocation")))
static void (*destructors[MOST_DESTRUCTORS])(void *) PRIVATE;
static void *objects[MOST_DESTRUCTORS] PRIVATE;
static unsigned count PRIVATE;

// Callers pass its address as `library`.
const char __dso_handle;

int __cxa_thread_atexit(void (*destructor)(void *), void *object, void *library) {
  (void)library;
  if (count == MOST_DESTRUCTORS) __builtin_trap();
  destructors[count] = destructor;
  objects[count++] = object;
  return 0;
}

void __unpoint_thread_exit(int is_quick) {
  while (count && !is_quick) {
    count--;
    destructors[count](objects[count]);
  }
}
