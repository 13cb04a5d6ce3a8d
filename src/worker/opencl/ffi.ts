// koffi must be configured before any library is loaded, so it is always imported from here.

import koffi from 'koffi';

// Compilers run on the caller's stack, and overflow koffi's default on a large build.
const STACK = 16 * 2 ** 20;
koffi.config({ sync_stack_size: STACK });

export { koffi };
