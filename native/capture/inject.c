// Gives the program an edited kernel in place of its own, and launches that as the edit says.

#include "capture.h"

enum { PROGRAM_CONTEXT = 0x1161, PROGRAM_DEVICES = 0x1163, MOST_DEVICES = 64 };

/** Nothing where there is no such file. */
static char *read_part(Hash kernel, const char *ending) {
  char path[PATH_MAX], *bytes = NULL;
  FILE *file = fopen(path_of(path, "inject/%s.%s", kernel.text, ending), "re");
  if (!file) return NULL;
  size_t size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
  rewind(file);
  if ((bytes = calloc(size + 1, 1)) && fread(bytes, 1, size, file) != size) bytes = NULL;
  fclose(file);
  return bytes;
}

/** For the devices of the original. Nothing if the build fails. */
static Handle build(Handle context, Handle original, Hash kernel) {
  Handle devices[MOST_DEVICES], program = NULL;
  size_t size = 0;
  char *source = read_part(kernel, "cl"), *options = read_part(kernel, "options");
  loader()->clGetProgramInfo(original, PROGRAM_DEVICES, sizeof devices, devices, &size);
  if (source) program = loader()->clCreateProgramWithSource(context, 1, (const char **)&source, NULL, NULL);
  if (program && loader()->clBuildProgram(program, size / sizeof *devices, devices, options, NULL, NULL) != 0) program = NULL;
  free(source), free(options);
  return program;
}

Handle replacement_of(Handle handle, Handle program, Kernel *kernel) {
  // A program may make a kernel for every launch, so each edit is built once for a context. It is never released.
  static struct Edit {
    Hash id;
    Handle context, program;
    const Changes *changes;
    struct Edit *next;
  } *all;
  Handle context = QUERY(Handle, clGetProgramInfo, program, PROGRAM_CONTEXT);
  struct Edit *edit = __atomic_load_n(&all, __ATOMIC_ACQUIRE);
  while (edit && (edit->context != context || strcmp(edit->id.text, kernel->id.text) != 0)) edit = edit->next;
  if (!edit) {
    const Changes *changes = (const Changes *)read_part(kernel->id, "changes");
    edit = malloc(sizeof *edit);
    *edit = (struct Edit){kernel->id, context, changes ? build(context, program, kernel->id) : NULL, changes, all};
    __atomic_store_n(&all, edit, __ATOMIC_RELEASE);
  }
  Handle replacement = edit->program ? loader()->clCreateKernel(edit->program, kernel->name, NULL) : NULL;
  if (!replacement) return handle;
  loader()->clReleaseKernel(handle);
  kernel->changes = edit->changes;
  return replacement;
}

void change_launch(Command *command, size_t sizes[2][3]) {
  const Changes *changes = command->kernel->changes;
  bool fits = true;
  for (Count side = 0; side < command->dimensions; side++) {
    const uint64_t *ratio = changes->global_ratios[side];
    sizes[0][side] = (command->global[side] * ratio[0] + ratio[1] - 1) / ratio[1];
    sizes[1][side] = changes->local[side];
    fits &= !sizes[1][side] || sizes[0][side] % sizes[1][side] == 0;
  }
  command->global = sizes[0];
  if (changes->sets_local && fits) command->local = changes->local[0] ? sizes[1] : NULL;
  if (!fits) ADD(command->kernel->tally->misfits, 1);
}
