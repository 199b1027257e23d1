// What the kernel and its host share.
#pragma once

struct Colour {
  float red, green, blue;
};

/// A soft ellipse of paint. Lengths are in heights of the picture.
struct Blob {
  float x, y;
  float angle;
  float logWidth, logHeight;
  float opacity; ///< before a sigmoid takes it to between 0 and 1
  Colour colour;
};
