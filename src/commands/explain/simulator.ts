// The program that simulates work-groups, which is built on first use against Oclgrind's library.

import { spawnSync } from 'node:child_process';
import { buildNative } from '../../core/cache/native.js';
import { InputError } from '../../core/protocol/errors.js';
import type { Inspection } from '../../core/protocol/messages.js';

/** It reaches two private members of Oclgrind's classes, which are built without type information. */
const FLAGS = ['-std=c++17', '-O1', '-fno-rtti', '-fno-access-control', '-loclgrind', '-ldl', '-pthread'];
const NEEDS =
  "it needs Oclgrind's library and a C++ compiler: on Debian and Ubuntu, `sudo apt-get install liboclgrind-dev g++`";

export function findSimulator(): Inspection['simulator'] {
  try {
    const works = (path: string): boolean => spawnSync(path, { stdio: 'ignore' }).status === 0;
    return { path: buildNative({ name: 'simulator', variable: 'CXX', flags: FLAGS, works }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const lacking = /cannot start|oclgrind\/\w+\.h|-loclgrind/.test(error.message);
    return {
      missing: lacking
        ? NEEDS
        : error.message
            .split('\n', 3)
            .join(' ')
            .replace(/[:\s]+$/, ''),
    };
  }
}
