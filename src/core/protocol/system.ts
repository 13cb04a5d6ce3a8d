// The operating system, and what differs between systems.

import { existsSync, statSync } from 'node:fs';

/** Names the OpenCL library, where it is not in a usual place. */
export const LIBRARY_VARIABLE = 'BENCH_OPENCL_LIBRARY';

const LIBRARIES: Partial<Record<NodeJS.Platform, string[]>> = {
  win32: ['OpenCL.dll'],
  darwin: ['/System/Library/Frameworks/OpenCL.framework/OpenCL'],
  // Android has no loader of its own. Mali's and PowerVR's drivers may be there only under their own names.
  android: [
    'libOpenCL.so',
    ...['libOpenCL.so', 'egl/libGLES_mali.so', 'libPVROCL.so'].flatMap((file) =>
      ['/vendor', '/system/vendor', '/system'].map((root) => `${root}/lib64/${file}`),
    ),
  ],
};

/** The names under which the OpenCL library is sought, in order. */
export function libraryNames(): string[] {
  const named = process.env[LIBRARY_VARIABLE];
  return named ? [named] : (LIBRARIES[process.platform] ?? ['libOpenCL.so.1', 'libOpenCL.so']);
}

/** The files that the name of a program may mean, in order. */
export function programFiles(path: string): string[] {
  return process.platform === 'win32' ? [`${path}.exe`, path] : [path];
}

/** False too for a text that is too long to be a path. */
export function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
