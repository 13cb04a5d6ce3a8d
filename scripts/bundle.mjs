// Part of the build: bundles the dependencies that are slow to load as they come. These are stdlib's two
// functions of Student's t distribution, which are over 200 packages, and the parts of Plot that charts use.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

/** A comment with the licence texts of every package in a bundle, each text once. */
function licences({ moduleIds }) {
  const packages = new Set(
    moduleIds.flatMap((id) => id.match(/.*node_modules[\\/](?:@.+?[\\/])?[^\\/]+/) ?? []),
  );
  const files = [...packages].flatMap((folder) =>
    ['NOTICE', 'LICENSE', 'license.md'].map((name) => join(folder, name)),
  );
  const texts = new Set(files.filter(existsSync).map((file) => readFileSync(file, 'utf8')));
  return `/*\n${[...texts].join('\n').replaceAll('*/', '* /')}*/`;
}

for (const name of ['cdf', 'quantile']) {
  const file = fileURLToPath(new URL(`../dist/stats/student-${name}.cjs`, import.meta.url));
  await build({
    input: fileURLToPath(import.meta.resolve(`@stdlib/stats-base-dists-t-${name}`)),
    platform: 'node',
    output: { file, format: 'cjs', minify: true, comments: false, postBanner: licences },
  });
}

await build({
  input: fileURLToPath(new URL('../src/report/charts/plot.ts', import.meta.url)),
  platform: 'node',
  output: {
    file: fileURLToPath(new URL('../dist/report/charts/plot.js', import.meta.url)),
    minify: true,
    comments: false,
    postBanner: licences,
  },
});
