// A texture or surface object is the device address of one of these. So it can be stored and passed like any pointer.
#pragma once

#include <driver_types.h>

namespace __unpoint {

struct TextureDescriptor {
  char *texels;
  int size[3];        ///< layers and faces count along the last
  unsigned stride[3]; ///< in bytes
  unsigned channels, channelBits;
  cudaChannelFormatKind kind;
  cudaTextureDesc sampler;
};

} // namespace __unpoint
