#define VMA_IMPLEMENTATION
#include "device/allocator.h"
