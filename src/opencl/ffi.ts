// koffi, configured before any library is loaded, as it must be.

import koffi from 'koffi';

// Compilers run on the caller's stack, and overflow koffi's default on a large build.
const STACK = 16 * 2 ** 20;
koffi.config({ sync_stack_size: STACK });

export { koffi };
