// A loader layer under which a device passes for an NVIDIA card at PCI address 0:3b:00.0. Like that driver, it
// logs what it compiles, and nothing for a source that it has seen: those are the files in $COMPILED.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_icd_dispatch own;
static const cl_icd_dispatch *next;
static cl_program compiled;
static char text[1 << 16];

static cl_int answer(const void *what, size_t size, void *value, size_t *written) {
  if (value) memcpy(value, what, size);
  if (written) *written = size;
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void *value, size_t *written) {
  // The second part lets `--device pocl` choose it.
  const char both[] = "NVIDIA CUDA over Portable Computing Language";
  if (name == CL_PLATFORM_NAME) return answer(both, sizeof both, value, written);
  return next->clGetPlatformInfo(platform, name, room, value, written);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *written) {
  static const cl_uint words[][5] = {
      {CL_DEVICE_VENDOR_ID, 0x10de}, {0x4000, 9}, {0x4001, 0}, {0x4003, 32}, {0x410f, 0, 0x3b, 0, 0}};
  for (int at = 0; at < 5; at++)
    if (name == words[at][0]) return answer(words[at] + 1, name == 0x410f ? 16 : 4, value, written);
  if (name == 0x106a) return answer("\x01\x23\x45\x67\x89\xab\xcd\xef\x01\x23\x45\x67\x89\xab\xcd\xef", 16, value, written);
  if (name != CL_DEVICE_EXTENSIONS) return next->clGetDeviceInfo(device, name, room, value, written);
  const char extensions[] = "cl_nv_device_attribute_query cl_khr_pci_bus_info cl_khr_device_uuid";
  return answer(extensions, sizeof extensions, value, written);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  unsigned hash = 0;
  text[0] = 0;
  next->clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL);
  for (char *at = text; *at; at++) hash = hash * 31 + *at;
  const int is_users = strstr(text, "#line") != NULL;
  snprintf(text, sizeof text, "%s/%x", getenv("COMPILED"), hash);
  const int file = is_users ? open(text, O_CREAT | O_EXCL, 0600) : -1;
  if (file >= 0) close(file);

  snprintf(text, sizeof text, "%s", options);
  char *verbose = strstr(text, "-cl-nv-verbose");
  if (verbose) *verbose = 0;
  compiled = file >= 0 && verbose ? program : NULL;
  return next->clBuildProgram(program, count, devices, text, notify, data);
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info name, size_t room,
                         void *value, size_t *written) {
  if (name != CL_PROGRAM_BUILD_LOG) return next->clGetProgramBuildInfo(program, device, name, room, value, written);
  const char *log = program == compiled ? getenv("BUILD_LOG") : "";
  return answer(log, strlen(log) + 1, value, written);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *written) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, value, written) : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *target, cl_uint *count, const cl_icd_dispatch **table) {
  next = target;
  own.clGetPlatformInfo = platform_info;
  own.clGetDeviceInfo = device_info;
  own.clBuildProgram = build;
  own.clGetProgramBuildInfo = build_info;
  *table = &own;
  *count = sizeof own / sizeof(void *);
  return CL_SUCCESS;
}
