// Stands between the program and its OpenCL loader, whichever that is. Loader layers would not do, since
// some loaders have none.
//
// A program that is linked to the loader calls the functions here because this library is preloaded. One
// that opens the loader at run time gets them from `dlsym`.

#include "capture.h"
#include <dlfcn.h>
#include <link.h>

typedef void *Lookup(void *library, const char *name);

static const Loader *functions;

/** The C library's `dlsym`, whose version depends on its age and on the processor. */
static Lookup *real_dlsym(void) {
  static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27", "GLIBC_2.4", "GLIBC_2.0"};
  static Lookup *found;
  for (size_t at = 0; !found && at < sizeof versions / sizeof *versions; at++)
    found = (Lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[at]);
  return found;
}

static Dl_info place_of(const void *address) {
  Dl_info place = {0};
  if (address) dladdr(address, &place);
  return place;
}

static int name_loader(struct dl_phdr_info *library, size_t size, void *path) {
  (void)size;
  const char *slash = strrchr(library->dlpi_name, '/');
  if (strncmp(slash ? slash + 1 : library->dlpi_name, "libOpenCL", 9) != 0) return 0;
  *(const char **)path = library->dlpi_name;
  return 1;
}

/** Takes the functions of the library that has `known`. It is opened once more, so that it stays if the program closes it. */
static void bind_loader(void *known) {
  const char *path = "libOpenCL.so.1";
  if (known) path = place_of(known).dli_fname;
  // A plug-in, such as a Python module, keeps its libraries to itself, and may bring a renamed loader.
  else dl_iterate_phdr(name_loader, &path);
  void *library = dlopen(path, RTLD_LAZY);
  Loader *bound = calloc(1, sizeof *bound);
#define BIND(result, name, parameters) bound->name = (result(*) parameters)real_dlsym()(library, #name);
  REPLACED(BIND)
  CALLED(BIND)
  // An older loader lacks some of them, which must not show in the program's own `dlerror`.
  dlerror();
  __atomic_store_n(&functions, bound, __ATOMIC_RELEASE);
}

const Loader *loader(void) {
  if (!__atomic_load_n(&functions, __ATOMIC_ACQUIRE)) bind_loader(real_dlsym()(RTLD_NEXT, "clGetPlatformIDs"));
  return functions;
}

static void *replacement_for(const char *wanted) {
#define MATCH(result, name, parameters) \
  if (strcmp(wanted, #name) == 0) return (void *)name;
  REPLACED(MATCH)
  return NULL;
}

/** Some loaders look up their drivers' functions by name, and must get those. */
static bool is_driver(void *library) {
  void *entry = place_of(real_dlsym()(library, "clIcdGetPlatformIDsKHR")).dli_fbase;
  return entry && entry == place_of(real_dlsym()(library, "clGetExtensionFunctionAddress")).dli_fbase;
}

/** A library may define OpenCL's functions only to pass them on. Where the bound one turns out to, the next is bound. */
static void *look_up(void *library, const char *name) {
  void *replacement = replacement_for(name);
  if (is_driver(library)) return real_dlsym()(library, name);
  void *original = real_dlsym()(library, name), *caller = place_of(__builtin_return_address(0)).dli_fbase;
  if (!original || original == replacement) return original;
  if (!functions || caller == place_of(functions->clEnqueueNDRangeKernel).dli_fbase) bind_loader(original);
  return replacement;
}

/** Sanitizers come here before the C library works, so the common path calls as little as it can. */
__attribute__((used)) Lookup *choose_lookup(void *library, const char *name) {
  bool named = library != RTLD_DEFAULT && library != RTLD_NEXT;
  return named && name[0] == 'c' && name[1] == 'l' && replacement_for(name) ? look_up : real_dlsym();
}

// RTLD_NEXT counts from the library of the return address, so `dlsym` must jump and not call. No compiler promises that.
#define DLSYM(code) __asm__(".pushsection .text; .globl dlsym; .type dlsym, %function; .p2align 4; dlsym: " code "; .popsection");
#if defined __x86_64__
DLSYM("endbr64; push %rdi; push %rsi; push %rax; call choose_lookup; pop %rsi; pop %rsi; pop %rdi; jmp *%rax")
#elif defined __aarch64__
DLSYM("hint 34; stp x29, x30, [sp, -32]!; stp x0, x1, [sp, 16]; bl choose_lookup; mov x16, x0;"
      "ldp x0, x1, [sp, 16]; ldp x29, x30, [sp], 32; br x16")
#else
EXPORTED void *dlsym(void *library, const char *name) { return choose_lookup(library, name)(library, name); }
#endif
