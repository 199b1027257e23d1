// What OpenCL 2.0 can ask of a generic pointer. Clang itself turns `to_global` and its kin into these calls.
#define BUILT_IN __attribute__((always_inline))

// As in src/lower/pointers/storage_kinds.h.
enum { AUTOMATIC, WORKGROUP, STATIC };
uint unpoint_storage_kind(const generic void *pointer) __attribute__((const));

BUILT_IN global void *__to_global(generic void *p) { return unpoint_storage_kind(p) == STATIC ? (global void *)p : 0; }
BUILT_IN local void *__to_local(generic void *p) { return unpoint_storage_kind(p) == WORKGROUP ? (local void *)p : 0; }

BUILT_IN private void *__to_private(generic void *p) {
  return unpoint_storage_kind(p) == AUTOMATIC ? (private void *)p : 0;
}

BUILT_IN __attribute__((overloadable)) cl_mem_fence_flags get_fence(const generic void *p) {
  const uint kind = unpoint_storage_kind(p);
  return kind == STATIC ? CLK_GLOBAL_MEM_FENCE : kind == WORKGROUP ? CLK_LOCAL_MEM_FENCE : 0;
}

BUILT_IN __attribute__((overloadable)) cl_mem_fence_flags get_fence(generic void *p) {
  return get_fence((const generic void *)p);
}
