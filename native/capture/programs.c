// Follows programs to their sources, and kernels to their arguments.

#include "capture.h"
#include <fnmatch.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  PROGRAM_SOURCE = 0x1164, PROGRAM_BINARY_SIZES = 0x1165, PROGRAM_BINARIES = 0x1166,
  KERNEL_FUNCTION_NAME = 0x1190, KERNEL_NUM_ARGS = 0x1191,
};

static char *text_of(Status (*query)(Handle, ANSWER), Handle object, Count name) {
  size_t size = 0;
  query(object, name, 0, NULL, &size);
  char *text = calloc(size + 1, 1);
  if (size > 0) query(object, name, size, text, NULL);
  return text;
}

// Programs

/** A build's callback may make kernels, so the origin is noted ahead of it. Gives the one that it replaces. */
static Origin *note_source(Handle program, const char *options) {
  Origin *earlier = find(PROGRAM, program);
  char *source = program ? text_of(loader()->clGetProgramInfo, program, PROGRAM_SOURCE) : NULL;
  if (source && *source && *settings.folder) {
    Origin *origin = malloc(sizeof *origin);
    store(source, strlen(source), &origin->source);
    origin->options = strdup(options ? options : "");
    origin->folder = get_current_dir_name();
    remember(PROGRAM, program, origin);
  }
  free(source);
  return earlier;
}

Status clBuildProgram(Handle program, Count count, const Handle *devices, const char *options, void *notify,
                      void *data) {
  Origin *earlier = note_source(program, options);
  uint64_t called = now();
  Status status = loader()->clBuildProgram(program, count, devices, options, notify, data);
  log_build(called);
  if (status != 0 && earlier) remember(PROGRAM, program, earlier);
  return status;
}

Status clCompileProgram(Handle program, Count count, const Handle *devices, const char *options, Count headers,
                        const Handle *included, const char **names, void *notify, void *data) {
  Origin *earlier = note_source(program, options);
  if (headers > 0) remember(PROGRAM, program, NULL);
  uint64_t called = now();
  Status status = loader()->clCompileProgram(program, count, devices, options, headers, included, names, notify, data);
  log_build(called);
  if (status != 0 && earlier) remember(PROGRAM, program, earlier);
  return status;
}

/** The options for a library are no options of a build, and the others are. */
static Origin *linked(const Origin *part, const char *options) {
  if (!part || !options || strstr(options, "-create-library")) return (Origin *)part;
  Origin *origin = memcpy(malloc(sizeof *origin), part, sizeof *origin);
  return asprintf(&origin->options, "%s %s", part->options, options) < 0 ? NULL : origin;
}

Handle clLinkProgram(Handle context, Count count, const Handle *devices, const char *options, Count inputs,
                     const Handle *parts, void *notify, void *data, Status *status) {
  uint64_t called = now();
  Handle program = loader()->clLinkProgram(context, count, devices, options, inputs, parts, notify, data, status);
  log_build(called);
  if (program) remember(PROGRAM, program, inputs == 1 ? linked(find(PROGRAM, parts[0]), options) : NULL);
  return program;
}

/** Stands for a binary in the table. No object has an odd address. */
static Handle key_of_binary(const void *binary, size_t size) {
  return (Handle)(uintptr_t)(number_in(hash_of(binary, size)) | 1);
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

Handle clCreateProgramWithBinary(Handle context, Count count, const Handle *devices, Sizes sizes,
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
  Count count = QUERY(Count, clGetKernelInfo, handle, KERNEL_NUM_ARGS);
  Kernel *kernel = calloc(1, sizeof *kernel + count * sizeof(Argument));
  kernel->origin = origin = origin ? origin : &unknown;
  kernel->count = count;
  kernel->name = name ? strdup(name) : text_of(loader()->clGetKernelInfo, handle, KERNEL_FUNCTION_NAME);
  // PoCL renames whatever shares its name with a built-in function.
  if (strncmp(kernel->name, "_cl_", 4) == 0) memmove(kernel->name, kernel->name + 4, strlen(kernel->name) - 3);
  Text identity;
  begin_text(&identity);
  fprintf(identity.stream, "%s %s %s", origin->source.text, kernel->name, origin->options);
  fclose(identity.stream);
  kernel->id = hash_of(identity.text, identity.size);
  free(identity.text);
  return kernel;
}

/** Gives the handle that the program is to have. */
static Handle adopt(Handle handle, Handle program, const char *name) {
  if (!handle || !*settings.folder) return handle;
  Kernel *kernel = new_kernel(handle, find(PROGRAM, program), name);
  if (settings.mode == INJECT) handle = replacement_of(handle, program, kernel);
  remember(KERNEL, handle, kernel);
  return handle;
}

static void set_argument(Kernel *kernel, Count index, Argument given) {
  if (!kernel || index >= kernel->count || settings.mode == TRACE) return;
  Argument *argument = &kernel->arguments[index];
  unsigned char *bytes = argument->bytes;
  if (given.kind == BYTES) bytes = memcpy(realloc(bytes, given.size + 1), given.bytes, given.size);
  *argument = (Argument){given.kind, given.size, bytes};
}

Handle handle_in(const Argument *argument) {
  Handle handle = NULL;
  if (argument->kind == BYTES && argument->size == sizeof handle) memcpy(&handle, argument->bytes, sizeof handle);
  return handle;
}

Handle clCreateKernel(Handle program, const char *name, Status *status) {
  return adopt(loader()->clCreateKernel(program, name, status), program, name);
}

Status clCreateKernelsInProgram(Handle program, Count room, Handle *kernels, Count *count) {
  Count own = 0, *made = count ? count : &own;
  Status status = loader()->clCreateKernelsInProgram(program, room, kernels, made);
  for (Count at = 0; status == 0 && kernels && at < *made; at++) kernels[at] = adopt(kernels[at], program, NULL);
  return status;
}

Handle clCloneKernel(Handle handle, Status *status) {
  Handle clone = loader()->clCloneKernel(handle, status);
  Kernel *original = find(KERNEL, handle);
  if (!clone || !original) return clone;
  Kernel *kernel = new_kernel(clone, original->origin, original->name);
  kernel->changes = original->changes;
  for (Count at = 0; at < original->count; at++) set_argument(kernel, at, original->arguments[at]);
  remember(KERNEL, clone, kernel);
  return clone;
}

Status clSetKernelArg(Handle handle, Count index, size_t size, const void *value) {
  Kernel *kernel = find(KERNEL, handle);
  if (kernel && kernel->changes && !value && index < kernel->count) {
    const uint64_t *ratio = kernel->changes->local_memory_ratios[index];
    size = (size * ratio[0] + ratio[1] - 1) / ratio[1];
  }
  Status status = loader()->clSetKernelArg(handle, index, size, value);
  if (status == 0) set_argument(kernel, index, (Argument){value ? BYTES : LOCAL, size, (void *)value});
  return status;
}

Status clSetKernelArgSVMPointer(Handle kernel, Count index, const void *pointer) {
  Status status = loader()->clSetKernelArgSVMPointer(kernel, index, pointer);
  if (status == 0) set_argument(find(KERNEL, kernel), index, (Argument){SHARED_VIRTUAL, 0, NULL});
  return status;
}

static bool is_wanted(const char *name) {
  char *globs = strdup(settings.kernels), *rest = NULL;
  bool wanted = !*globs;
  for (char *glob = strtok_r(globs, " ", &rest); glob && !wanted; glob = strtok_r(NULL, " ", &rest))
    wanted = fnmatch(glob, name, 0) == 0;
  free(globs);
  return wanted;
}

static Tally *open_tally(const Kernel *kernel) {
  char path[PATH_MAX];
  if (mkdir(path_of(path, "kernels/%s", kernel->id.text), 0700) == 0) {
    Text text;
    begin_text(&text);
    fprintf(text.stream, "{\"first\":%" PRIu64 ",\"wanted\":%s,\"replaced\":%s,\"source\":\"%s\",\"name\":", now(),
            kernel->wanted ? "true" : "false", kernel->changes ? "true" : "false", kernel->origin->source.text);
    put_string(&text, kernel->name);
    fputs(",\"options\":", text.stream);
    put_string(&text, kernel->origin->options);
    fputs(",\"folder\":", text.stream);
    put_string(&text, kernel->origin->folder ? kernel->origin->folder : "");
    fputc('}', text.stream);
    save_text(&text, path_of(path, "kernels/%s/kernel.json", kernel->id.text));
  }
  return map_file(path_of(path, "kernels/%s/tally", kernel->id.text), 0, sizeof(Tally));
}

/** A program may make the same kernel anew for every launch. */
bool introduce(Kernel *kernel) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static struct Seen {
    Hash id;
    Tally *tally;
    struct Seen *next;
  } *all;
  if (kernel->tally) return true;
  pthread_mutex_lock(&lock);
  kernel->wanted = is_wanted(kernel->name);
  struct Seen *seen = all;
  while (seen && strcmp(seen->id.text, kernel->id.text) != 0) seen = seen->next;
  if (!seen) {
    seen = malloc(sizeof *seen);
    *seen = (struct Seen){kernel->id, open_tally(kernel), all};
    all = seen;
  }
  kernel->tally = seen->tally;
  pthread_mutex_unlock(&lock);
  return kernel->tally;
}
