import { expect, onTestFinished, test, vi } from 'vitest';
import { PROGRAMS_KEPT } from '../../src/core/protocol/messages.js';
import { Program } from '../../src/worker/opencl/program.js';
import { Programs } from '../../src/worker/programs/program-cache.js';

// Building hundreds of real programs would take a minute, and the cache's bookkeeping needs no driver.
class Unbuilt {
  released = false;
  build() {}
  log = () => '';
  kernelNames = () => [];
  release() {
    this.released = true;
  }
}

test('a case keeps all of its programs, however many, and the oldest go once it has ended', () => {
  const fromSource = vi.spyOn(Program, 'fromSource').mockImplementation(() => new Unbuilt());
  onTestFinished(() => fromSource.mockRestore());
  const cache = new Programs({}, {});
  const built = Array.from({ length: PROGRAMS_KEPT + 2 }, (_, at) =>
    cache.build({ key: String(at), source: '', options: '' }),
  );
  const released = () => built.flatMap(({ program }, at) => (program.released ? [at] : []));
  expect(released()).toEqual([]);
  cache.trim();
  expect(released()).toEqual([0, 1]);
});
