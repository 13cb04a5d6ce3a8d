// Stands between the program and its OpenCL loader, whichever that is. Loader layers would not do, since
// some loaders have none.
//
// A program that is linked to the loader calls the functions here because this library is preloaded. One
// that opens the loader at run time gets them from `dlsym`.

#include "capture.h"
#include <dlfcn.h>
#include <link.h>

typedef void *Lookup(void *library, const char *name);

static Loader functions;
/** The library in which the program last looked up a function that is replaced. */
static void *opened;

/** The C library's `dlsym`, whose version depends on its age and on the processor. */
static Lookup *real_dlsym(void) {
  static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27", "GLIBC_2.4", "GLIBC_2.0"};
  static Lookup *found;
  for (size_t at = 0; !found && at < sizeof versions / sizeof *versions; at++)
    found = (Lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[at]);
  return found;
}

static int name_loader(struct dl_phdr_info *library, size_t size, void *path) {
  (void)size;
  const char *slash = strrchr(library->dlpi_name, '/');
  if (strncmp(slash ? slash + 1 : library->dlpi_name, "libOpenCL", 9) != 0) return 0;
  *(const char **)path = library->dlpi_name;
  return 1;
}

/** Opens the loader once more, so that it stays even if the program closes it. */
static void *open_loader(void) {
  const char *path = "libOpenCL.so.1";
  void *known = real_dlsym()(opened ? opened : RTLD_NEXT, "clGetPlatformIDs");
  Dl_info place;
  if (known && dladdr(known, &place)) path = place.dli_fname;
  // A plug-in, such as a Python module, keeps its libraries to itself, and may bring a renamed loader.
  else dl_iterate_phdr(name_loader, &path);
  return dlopen(path, RTLD_LAZY);
}

static void bind_loader(void) {
  void *library = open_loader();
#define BIND(result, name, parameters) functions.name = (result(*) parameters)real_dlsym()(library, #name);
  REPLACED(BIND)
  CALLED(BIND)
  // An older loader lacks some of them, which must not show in the program's own `dlerror`.
  dlerror();
}

const Loader *loader(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, bind_loader);
  return &functions;
}

static void *replacement_for(const char *wanted) {
#define MATCH(result, name, parameters) \
  if (strcmp(wanted, #name) == 0) return (void *)name;
  REPLACED(MATCH)
  return NULL;
}

/** Some loaders look up their drivers' functions by name, and must get those. */
static bool is_driver(void *library) {
  Dl_info own, entry;
  void *function = real_dlsym()(library, "clIcdGetPlatformIDsKHR");
  void *any = real_dlsym()(library, "clGetExtensionFunctionAddress");
  return function && any && dladdr(function, &entry) && dladdr(any, &own) && entry.dli_fbase == own.dli_fbase;
}

EXPORTED void *dlsym(void *library, const char *name) {
  // Sanitizers come here before the C library works, so the common path calls as little as it can.
  bool named = library != RTLD_DEFAULT && library != RTLD_NEXT;
  void *replacement = named && name[0] == 'c' && name[1] == 'l' ? replacement_for(name) : NULL;
  if (replacement && !is_driver(library)) {
    void *original = real_dlsym()(library, name);
    if (original && original != replacement) opened = library;
    return original ? replacement : NULL;
  }
  // This must be a tail call: RTLD_NEXT counts from the library of the return address.
  return real_dlsym()(library, name);
}
