export function warn(problem: string): void {
  console.error(`warning: ${problem}`);
}

export function describeError(error: Error): string {
  return 'diagnostics' in error ? error.message : `error: ${error.message}`;
}
