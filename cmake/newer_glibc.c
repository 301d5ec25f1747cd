// The two things that Debian's static libraries take from a glibc newer than 2.28.
#include <stdlib.h>
#include <sys/random.h>

// yaml-cpp's shared pointers ask this. Zero says that there may be threads.
char __libc_single_threaded = 0;

// libxcrypt makes salts with it. The exporter only checks passwords, but the linker takes both.
void arc4random_buf(void* buffer, size_t bytes) {
  if (getentropy(buffer, bytes) != 0) abort();
}
