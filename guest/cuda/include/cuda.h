// Many programs include this header and use only the runtime. Unpoint does not have the driver's API.
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>
#include <stdlib.h>

int cuInit(unsigned flags) __UNPOINT_LACKS("the driver's API; use the runtime's");
