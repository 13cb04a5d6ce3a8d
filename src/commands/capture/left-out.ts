/** Why a kernel or a sequence has no benchmark, as the end of a sentence. */
export class LeftOut extends Error {}
