export function warn(problem: string): void {
  console.error(`warning: ${problem}`);
}
