// koffi calls C on a stack of its own. Intel's runtime for CPUs has the thread that waits in `clFinish` run work-groups
// too, but on a foreign stack that thread only spins, and a core is lost.

import { koffi } from './ffi.js';

/** The top of the thread's stack stays JavaScript's, which V8 keeps below this. */
const IN_USE = 2n ** 20n;
/** Room for glibc's `pthread_attr_t` and `ucontext_t`, in words. */
const WORDS = 1024;
/** Where a `ucontext_t` has its successor and its stack on x86-64, the only processor of that runtime. */
const CONTEXT = { link: 1, stack: 2, stackSize: 4 };

function words(): BigUint64Array {
  return new BigUint64Array(WORDS);
}

/** Gives a function that calls the C function at this address with one pointer, on the free part of this thread's stack; or that does nothing, where too little is free. For glibc. */
export function onThreadStack(address: bigint): (argument: bigint) => void {
  const libc = koffi.load(null);
  const [attributes, lowest, size] = [words(), words(), words()];
  const self = libc.func('void *pthread_self()')();
  libc.func('int pthread_getattr_np(void *, void *)')(self, attributes);
  libc.func('int pthread_attr_getstack(void *, void *, void *)')(attributes, lowest, size);
  libc.func('int pthread_attr_destroy(void *)')(attributes);
  if ((size[0] as bigint) < 2n * IN_USE) return () => {};

  const [caller, callee] = [words(), words()];
  libc.func('int getcontext(void *)')(callee);
  callee[CONTEXT.link] = koffi.address(caller.buffer);
  callee[CONTEXT.stack] = lowest[0] as bigint;
  callee[CONTEXT.stackSize] = (size[0] as bigint) - IN_USE;
  const make = libc.func('void makecontext(void *, void *, int, void *)');
  const swap = libc.func('int swapcontext(void *, void *)');
  return (argument) => {
    make(callee, address, 1, argument);
    swap(caller, callee);
  };
}
