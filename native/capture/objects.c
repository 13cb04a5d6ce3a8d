// Follows the program's OpenCL objects, for what cannot be asked of the driver at a launch: a kernel's
// arguments, which of them are memory or samplers, and the source behind a binary.

#include "capture.h"
#include <unistd.h>

enum {
  PROGRAM_SOURCE = 0x1164, PROGRAM_BINARY_SIZES = 0x1165, PROGRAM_BINARIES = 0x1166,
  KERNEL_FUNCTION_NAME = 0x1190, KERNEL_NUM_ARGS = 0x1191,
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
/** Never held during a call of the driver, which may call back into the program. */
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
    free(kernel->arguments);
    free(kernel->name);
  }
  if (entry->kind == KERNEL || entry->kind == SAMPLER) free(entry->known);
  free(entry);
}

/** Replaces what was known of a handle, which a driver may give out again. With nothing known, forgets it. */
static void remember(Kind kind, Handle handle, void *known) {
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

static char *text_of(Status (*query)(Handle, ANSWER), Handle object, Count name) {
  size_t size = 0;
  query(object, name, 0, NULL, &size);
  char *text = calloc(size + 1, 1);
  if (size > 0) query(object, name, size, text, NULL);
  return text;
}

// Memory and samplers

static void forget_memory(Handle memory, void *unused) {
  (void)unused;
  remember(MEMORY, memory, NULL);
}

static Handle new_memory(Handle memory) {
  if (memory && loader()->clSetMemObjectDestructorCallback(memory, forget_memory, NULL) == 0)
    remember(MEMORY, memory, memory);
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

// Programs

static void note_source(Handle program, const char *options) {
  char *source = text_of(loader()->clGetProgramInfo, program, PROGRAM_SOURCE);
  if (*source && *settings.folder) {
    Origin *origin = malloc(sizeof *origin);
    store(source, strlen(source), &origin->source);
    origin->options = strdup(options ? options : "");
    origin->folder = get_current_dir_name();
    remember(PROGRAM, program, origin);
  }
  free(source);
}

Status clBuildProgram(Handle program, Count count, const Handle *devices, const char *options, void *notify,
                      void *data) {
  if (program) note_source(program, options);
  return loader()->clBuildProgram(program, count, devices, options, notify, data);
}

Status clCompileProgram(Handle program, Count count, const Handle *devices, const char *options, Count headers,
                        const Handle *included, const char **names, void *notify, void *data) {
  if (program && headers == 0) note_source(program, options);
  else remember(PROGRAM, program, NULL);
  return loader()->clCompileProgram(program, count, devices, options, headers, included, names, notify, data);
}

Handle clLinkProgram(Handle context, Count count, const Handle *devices, const char *options, Count inputs,
                     const Handle *parts, void *notify, void *data, Status *status) {
  Handle program = loader()->clLinkProgram(context, count, devices, options, inputs, parts, notify, data, status);
  if (program) remember(PROGRAM, program, inputs == 1 ? find(PROGRAM, parts[0]) : NULL);
  return program;
}

/** Stands for a binary in the table. No object has an odd address. */
static Handle key_of_binary(const void *binary, size_t size) {
  return (Handle)(uintptr_t)(strtoull(hash_of(binary, size).text + 16, NULL, 16) | 1);
}

/** Libraries keep the binaries that they build, to load them again in another context. */
Status clGetProgramInfo(Handle program, ANSWER) {
  Status status = loader()->clGetProgramInfo(program, name, size, value, written);
  Origin *origin = status == 0 && name == PROGRAM_BINARIES && value ? find(PROGRAM, program) : NULL;
  if (!origin) return status;
  size_t *sizes = calloc(size, 1), filled = 0;
  loader()->clGetProgramInfo(program, PROGRAM_BINARY_SIZES, size, sizes, &filled);
  for (size_t at = 0; at < filled / sizeof *sizes; at++)
    if (((void **)value)[at]) remember(BINARY, key_of_binary(((void **)value)[at], sizes[at]), origin);
  free(sizes);
  return status;
}

Handle clCreateProgramWithBinary(Handle context, Count count, const Handle *devices, const size_t *sizes,
                                 const void **binaries, Status *statuses, Status *status) {
  Handle program = loader()->clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
  if (program) remember(PROGRAM, program, find(BINARY, key_of_binary(binaries[0], sizes[0])));
  return program;
}

Handle clCreateProgramWithIL(Handle context, const void *code, size_t size, Status *status) {
  Handle program = loader()->clCreateProgramWithIL(context, code, size, status);
  remember(PROGRAM, program, NULL);
  return program;
}

// Kernels

static Kernel *new_kernel(Handle handle, const Origin *origin, const char *name) {
  static const Origin unknown = {{""}, "", ""};
  Kernel *kernel = calloc(1, sizeof *kernel);
  kernel->origin = origin = origin ? origin : &unknown;
  kernel->name = name ? strdup(name) : text_of(loader()->clGetKernelInfo, handle, KERNEL_FUNCTION_NAME);
  kernel->count = QUERY(Count, clGetKernelInfo, handle, KERNEL_NUM_ARGS);
  kernel->arguments = calloc(kernel->count + 1, sizeof(Argument));
  Text identity;
  begin_text(&identity);
  fprintf(identity.stream, "%s %s %s", origin->source.text, kernel->name, origin->options);
  fclose(identity.stream);
  kernel->id = hash_of(identity.text, identity.size);
  free(identity.text);
  remember(KERNEL, handle, kernel);
  return kernel;
}

static void set_argument(Kernel *kernel, Count index, Argument given) {
  if (!kernel || index >= kernel->count) return;
  Argument *argument = &kernel->arguments[index];
  unsigned char *bytes = argument->bytes;
  if (given.kind == BYTES) bytes = memcpy(realloc(bytes, given.size + 1), given.bytes, given.size);
  *argument = (Argument){given.kind, given.size, bytes};
}

Handle clCreateKernel(Handle program, const char *name, Status *status) {
  Handle kernel = loader()->clCreateKernel(program, name, status);
  if (kernel) new_kernel(kernel, find(PROGRAM, program), name);
  return kernel;
}

Status clCreateKernelsInProgram(Handle program, Count room, Handle *kernels, Count *count) {
  Count own = 0, *made = count ? count : &own;
  Status status = loader()->clCreateKernelsInProgram(program, room, kernels, made);
  for (Count at = 0; status == 0 && kernels && at < *made; at++) new_kernel(kernels[at], find(PROGRAM, program), NULL);
  return status;
}

Handle clCloneKernel(Handle handle, Status *status) {
  Handle clone = loader()->clCloneKernel(handle, status);
  Kernel *original = find(KERNEL, handle);
  if (!clone || !original) return clone;
  Kernel *kernel = new_kernel(clone, original->origin, original->name);
  for (Count at = 0; at < original->count; at++) set_argument(kernel, at, original->arguments[at]);
  return clone;
}

Status clSetKernelArg(Handle kernel, Count index, size_t size, const void *value) {
  Status status = loader()->clSetKernelArg(kernel, index, size, value);
  if (status == 0) set_argument(find(KERNEL, kernel), index, (Argument){value ? BYTES : LOCAL, size, (void *)value});
  return status;
}

Status clSetKernelArgSVMPointer(Handle kernel, Count index, const void *pointer) {
  Status status = loader()->clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == 0) set_argument(find(KERNEL, kernel), index, (Argument){SHARED_VIRTUAL, 0, NULL});
  return status;
}
