// NVIDIA's driver builds only for its own choice of target, and refuses instructions that need another. But a
// program's binary is PTX text. So the source is built with its inline assembly as comments, and the binary
// is loaded again with those restored and the target changed.

const HIDDEN = '//hidden ';

/** `volatile` is followed by a bracket only after `asm`, so both forms of the statement get the prefix. */
export function hideAssembly(source: string): string {
  const macros = ['asm', '__asm', '__asm__', 'volatile', '__volatile__'].map(
    (word) => `#define ${word}(...) ${word}("${HIDDEN}" __VA_ARGS__)\n`,
  );
  return macros.join('') + source;
}

export function retarget(ptx: Uint8Array, target: string): Uint8Array {
  const text = Buffer.from(ptx).toString('latin1');
  return Buffer.from(text.replaceAll(HIDDEN, '').replace(/^\.target\s+\w+/m, `.target ${target}`), 'latin1');
}
