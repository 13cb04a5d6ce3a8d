import { expect, test, vi } from 'vitest';
import { PROGRAMS_KEPT } from '../../src/protocol/messages.js';

// Building hundreds of real programs would take a minute, and the cache's bookkeeping needs no driver.
vi.resetModules();
vi.doMock('../../src/opencl/program.js', () => ({
  Program: class {
    static fromSource() {
      return new this();
    }
    released = false;
    build() {}
    log = () => '';
    kernelNames = () => [];
    release() {
      this.released = true;
    }
  },
}));
const { Programs } = await import('../../src/worker/programs/program-cache.js');
vi.doUnmock('../../src/opencl/program.js');

test('a case keeps all of its programs, however many, and the oldest go once it has ended', () => {
  const cache = new Programs({}, {});
  const built = Array.from({ length: PROGRAMS_KEPT + 2 }, (_, at) =>
    cache.build({ key: String(at), source: '', options: '' }),
  );
  const released = () => built.flatMap(({ program }, at) => (program.released ? [at] : []));
  expect(released()).toEqual([]);
  cache.trim();
  expect(released()).toEqual([0, 1]);
});
