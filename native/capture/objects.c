// Follows the program's OpenCL objects, for what cannot be asked of the driver at a launch: which of a kernel's
// arguments are memory or samplers.

#include "capture.h"

enum {
  MEM_SIZE = 0x1102,
  SAMPLER_NORMALIZED_COORDS = 0x1152, SAMPLER_ADDRESSING_MODE = 0x1153, SAMPLER_FILTER_MODE = 0x1154,
};
enum { BUCKETS = 1 << 14 };

typedef struct Entry {
  Handle handle;
  Kind kind;
  void *known;
  struct Entry *next;
} Entry;

static Entry *table[BUCKETS];
static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

static Entry **link_to(Handle handle) {
  Entry **link = &table[((uint64_t)(uintptr_t)handle * 0x9e3779b97f4a7c15u >> 40) % BUCKETS];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

void *find(Kind kind, Handle handle) {
  pthread_mutex_lock(&table_lock);
  Entry *entry = *link_to(handle);
  void *known = entry && entry->kind == kind ? entry->known : NULL;
  pthread_mutex_unlock(&table_lock);
  return known;
}

/** Origins stay, since kernels and binaries share them. */
static void free_entry(Entry *entry) {
  if (entry->kind == KERNEL) {
    Kernel *kernel = entry->known;
    for (Count at = 0; at < kernel->count; at++) free(kernel->arguments[at].bytes);
    free(kernel->name);
  }
  if (entry->kind != PROGRAM && entry->kind != BINARY) free(entry->known);
  free(entry);
}

void remember(Kind kind, Handle handle, void *known) {
  if (!handle) return;
  pthread_mutex_lock(&table_lock);
  Entry **link = link_to(handle), *old = *link;
  if (old) {
    *link = old->next;
    free_entry(old);
  }
  if (known) {
    Entry *entry = malloc(sizeof *entry);
    *entry = (Entry){handle, kind, known, *link};
    *link = entry;
  }
  pthread_mutex_unlock(&table_lock);
}

// Memory and samplers

static void forget_memory(Handle memory, void *unused) {
  (void)unused;
  remember(MEMORY, memory, NULL);
}

static Handle new_memory(Handle memory) {
  static uint64_t serial;
  bool keeps = settings.mode != TRACE;
  if (!memory || !keeps || loader()->clSetMemObjectDestructorCallback(memory, forget_memory, NULL) != 0) return memory;
  Memory *known = malloc(sizeof *known);
  *known = (Memory){ADD(serial, 1), QUERY(size_t, clGetMemObjectInfo, memory, MEM_SIZE), 0};
  remember(MEMORY, memory, known);
  return memory;
}

Handle clCreateBuffer(Handle context, uint64_t flags, size_t size, void *host, Status *status) {
  return new_memory(loader()->clCreateBuffer(context, flags, size, host, status));
}

Handle clCreateBufferWithProperties(Handle context, const void *properties, uint64_t flags, size_t size,
                                    void *host, Status *status) {
  return new_memory(loader()->clCreateBufferWithProperties(context, properties, flags, size, host, status));
}

Handle clCreateSubBuffer(Handle parent, uint64_t flags, Count kind, const void *region, Status *status) {
  return new_memory(loader()->clCreateSubBuffer(parent, flags, kind, region, status));
}

Handle clCreateImage(Handle context, uint64_t flags, const void *format, const void *shape, void *host,
                     Status *status) {
  return new_memory(loader()->clCreateImage(context, flags, format, shape, host, status));
}

Handle clCreateImageWithProperties(Handle context, const void *properties, uint64_t flags, const void *format,
                                   const void *shape, void *host, Status *status) {
  return new_memory(loader()->clCreateImageWithProperties(context, properties, flags, format, shape, host, status));
}

Handle clCreateImage2D(Handle context, uint64_t flags, const void *format, size_t width, size_t height,
                       size_t row, void *host, Status *status) {
  return new_memory(loader()->clCreateImage2D(context, flags, format, width, height, row, host, status));
}

Handle clCreateImage3D(Handle context, uint64_t flags, const void *format, size_t width, size_t height,
                       size_t depth, size_t row, size_t slice, void *host, Status *status) {
  return new_memory(loader()->clCreateImage3D(context, flags, format, width, height, depth, row, slice, host, status));
}

static Handle new_sampler(Handle handle) {
  if (!handle) return NULL;
  Sampler *sampler = malloc(sizeof *sampler);
  sampler->normalized = QUERY(Count, clGetSamplerInfo, handle, SAMPLER_NORMALIZED_COORDS);
  sampler->addressing = QUERY(Count, clGetSamplerInfo, handle, SAMPLER_ADDRESSING_MODE);
  sampler->filter = QUERY(Count, clGetSamplerInfo, handle, SAMPLER_FILTER_MODE);
  remember(SAMPLER, handle, sampler);
  return handle;
}

Handle clCreateSampler(Handle context, Count normalized, Count addressing, Count filter, Status *status) {
  return new_sampler(loader()->clCreateSampler(context, normalized, addressing, filter, status));
}

Handle clCreateSamplerWithProperties(Handle context, const void *properties, Status *status) {
  return new_sampler(loader()->clCreateSamplerWithProperties(context, properties, status));
}
