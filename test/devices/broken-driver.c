// An OpenCL driver that is broken. With -DCRASH it dies when asked for its platform; otherwise its
// platform answers every request for devices with an error.

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum { PLATFORM_EXTENSIONS = 0x0904, OUT_OF_HOST_MEMORY = -6 };

int clGetPlatformInfo(void *platform, unsigned name, size_t room, char *value, size_t *size) {
  const char *answer = name == PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Broken";
  if (value) snprintf(value, room, "%s", answer);
  if (size) *size = strlen(answer) + 1;
  return 0;
}

static int describe(void *platform, unsigned name, size_t room, char *value, size_t *size) {
  return clGetPlatformInfo(platform, name, room, value, size);
}

static int refuse(void) { return OUT_OF_HOST_MEMORY; }

static void *dispatch[256] = {0, describe, refuse};
static void *platform = dispatch;

static int list(unsigned room, void **platforms, unsigned *count) {
  puts("driver chatter");
  fflush(stdout);
#ifdef CRASH
  raise(SIGSEGV);
#endif
  if (platforms) *platforms = &platform;
  if (count) *count = 1;
  return 0;
}

void *clGetExtensionFunctionAddress(const char *name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return list;
  return strcmp(name, "clGetPlatformInfo") == 0 ? describe : 0;
}
