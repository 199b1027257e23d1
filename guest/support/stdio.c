// Output in terms of printf, which the compiler knows. Both streams go to the print buffer.
typedef struct Stream Stream;
int printf(const char *format, ...);

Stream *const stdout = (Stream *)1;
Stream *const stderr = (Stream *)2;

int puts(const char *text) {
  printf("%s\n", text);
  return 1;
}

int fputs(const char *text, Stream *stream) {
  (void)stream;
  printf("%s", text);
  return 1;
}

int putchar(int character) {
  printf("%c", character);
  return (unsigned char)character;
}

// Not through putchar, which the system's header may define in terms of putc.
int fputc(int character, Stream *stream) {
  (void)stream;
  printf("%c", character);
  return (unsigned char)character;
}

int putc(int character, Stream *stream) { return fputc(character, stream); }

int fflush(Stream *stream) {
  (void)stream;
  return 0;
}
