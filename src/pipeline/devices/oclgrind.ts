// Finds Oclgrind, and sets it up as a device.

import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { NoDeviceError } from '../../core/protocol/errors.js';
import { programFiles } from '../../core/protocol/system.js';
import { type FoundDevice, noDevice, surveyDevices } from './discover.js';
import { onlyDriver, registeredDrivers } from './drivers.js';

const LIBRARIES = ['liboclgrind-rt-icd.so', 'liboclgrind-rt-icd.dylib', 'oclgrind-rt-icd.dll'];
/** Where its library lies under the prefix of its command: in Debian's package, and in a build from source. */
const FOLDERS = ['lib/oclgrind', 'lib', 'lib64'];
/** As much as any usual GPU has, so that a kernel written for one is not skipped. */
const LOCAL_MEMORY = 2 ** 16;
/**
 * A faulty line is reported once for each work-item, so the limit must be high for other faults to show. This
 * is about 20 MB of log.
 */
const MOST_REPORTS = 50_000;

/**
 * Finds Oclgrind's driver library, for the OpenCL loader. The `oclgrind` command cannot intercept a library
 * that is opened at run time, as ours is.
 */
export function locate(): string | undefined {
  const installed = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => programFiles(join(folder, 'oclgrind')))
    .filter(existsSync)
    .flatMap((command) => FOLDERS.map((folder) => join(dirname(realpathSync(command)), '..', folder)))
    .flatMap((folder) => LIBRARIES.map((library) => join(folder, library)));
  return (
    registeredDrivers().find(({ library }) => /oclgrind/i.test(library))?.library ??
    installed.find(existsSync)
  );
}

export async function findOclgrind(): Promise<FoundDevice> {
  const library = locate();
  if (!library) {
    throw new NoDeviceError(
      '`bench check` needs Oclgrind, which is not installed or not on the PATH\n  hint: on Debian and Ubuntu, `sudo apt-get install oclgrind`',
    );
  }
  const survey = await surveyDevices({
    ...onlyDriver({ library, from: 'PATH' }),
    OCLGRIND_LOCAL_MEM_SIZE: String(LOCAL_MEMORY),
    OCLGRIND_MAX_ERRORS: String(MOST_REPORTS),
  });
  const device = survey.devices.find(({ facts }) => facts.platform === 'Oclgrind');
  if (!device)
    throw noDevice({
      ...survey,
      problems: [`Oclgrind's driver ${library} gave no device`, ...survey.problems],
    });
  return device;
}
