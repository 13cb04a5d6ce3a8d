/**
 * Loads what the reports at the end of a run need, and compiles their templates. Call it while the parent has
 * nothing to do, such as while a device starts, and await it before anything is timed.
 */
export async function preloadReports(): Promise<void> {
  const [{ precompile }] = await Promise.all([import('./templates.js'), import('./write.js')]);
  precompile(['report.html', 'report.md', 'chart.svg']);
}
