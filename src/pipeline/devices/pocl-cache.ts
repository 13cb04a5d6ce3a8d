// PoCL compiles in its cache folder. Where it cannot write there, it shows no device, or fails every build.

import { join } from 'node:path';
import { messageOf } from '../../core/protocol/errors.js';
import { canWriteIn, temporaryFolder } from '../../core/protocol/temporary.js';

interface PoclCache {
  /** What a worker needs for PoCL to have a cache. */
  environment?: NodeJS.ProcessEnv;
  /** Why it can have none. */
  fault?: string;
}

/** By PoCL's own choice of folder. All the workers of a process share one stand-in, and so their builds. */
const caches = new Map<string, PoclCache>();

/** The folder that PoCL chooses. */
function ownFolder({ POCL_CACHE_DIR, XDG_CACHE_HOME, HOME }: NodeJS.ProcessEnv): string {
  const root = XDG_CACHE_HOME || (HOME === undefined ? '/tmp' : `${HOME}/.cache`);
  return POCL_CACHE_DIR ?? join(root, 'pocl/kcache');
}

function inPlaceOf(folder: string): PoclCache {
  try {
    return { environment: { POCL_CACHE_DIR: temporaryFolder('bench-pocl-').path } };
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    return { fault: `PoCL cannot write its cache in ${folder}, and bench ${cause}` };
  }
}

export function poclCache(): PoclCache {
  if (process.platform === 'win32') return {};
  const folder = ownFolder(process.env);
  if (!caches.has(folder)) caches.set(folder, folder && canWriteIn(folder) ? {} : inPlaceOf(folder));
  return caches.get(folder) as PoclCache;
}
