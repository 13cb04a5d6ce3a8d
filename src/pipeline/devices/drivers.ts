// The drivers that the OpenCL loader is told of, on systems where they are files.

import { accessSync, constants, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';

export interface Driver {
  library: string;
  /** The file or variable that names it. */
  from: string;
}

export function vendorsPath(): string {
  return process.env.OCL_ICD_VENDORS || '/etc/OpenCL/vendors';
}

/** The loader silently skips a file that it cannot read. */
function isReadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function registeredDrivers(): Driver[] {
  const path = vendorsPath();
  const paths = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(path)
        .sort()
        .map((name) => join(path, name))
    : [path];
  const files = paths.filter((file) => file.endsWith('.icd') && isReadable(file));
  const named = process.env.OCL_ICD_FILENAMES?.split(delimiter).filter(Boolean) ?? [];
  const drivers = [
    ...named.map((library) => ({ library, from: 'OCL_ICD_FILENAMES' })),
    ...files.map((from) => ({ library: readFileSync(from, 'utf8').trim(), from })),
  ];
  return [...new Map(drivers.map((driver) => [driver.library, driver])).values()];
}

export function isPocl({ library }: Driver): boolean {
  return /pocl/i.test(basename(library));
}

/** Makes a loader see this driver alone. Debian's takes a library in the first variable, and Khronos's in the second. */
export function onlyDriver({ library }: Driver): NodeJS.ProcessEnv {
  return { OCL_ICD_VENDORS: library, OCL_ICD_FILENAMES: library };
}
