// Writes the input of jpeg.c.
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

int main(void) {
  enum { SIDE = 32 };
  unsigned char pixels[3 * SIDE * SIDE];
  for (unsigned i = 0; i < sizeof pixels; i++) pixels[i] = i * i / 97;
  return !stbi_write_jpg("/dev/stdout", SIDE, SIDE, 3, pixels, 80);
}
