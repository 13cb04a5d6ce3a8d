const NAMES = new Map<number, string>([
  ...`DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE OUT_OF_RESOURCES
    OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH IMAGE_FORMAT_NOT_SUPPORTED
    BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
    COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE`
    .split(/\s+/)
    .map((name, place): [number, string] => [-1 - place, `CL_${name}`]),
  ...`VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT IMAGE_FORMAT_DESCRIPTOR
    IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME KERNEL_DEFINITION KERNEL ARG_INDEX
    ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT
    OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS`
    .split(/\s+/)
    .map((name, place): [number, string] => [-30 - place, `CL_INVALID_${name}`]),
  [-1001, 'CL_PLATFORM_NOT_FOUND_KHR'],
]);

function errorName(status: number): string {
  return NAMES.get(status) ?? `error ${status}`;
}

export class OpenCLError extends Error {
  override name = 'OpenCLError';
  /** Such as `CL_OUT_OF_RESOURCES`. */
  readonly code: string;

  constructor(call: string, status: number) {
    super(`${call} failed with ${errorName(status)}`);
    this.code = errorName(status);
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is OpenCLError {
  return error instanceof OpenCLError && codes.includes(error.code);
}
