// Part of the build: bundles what is slow to load as it comes. That is our own programs, stdlib's two functions of
// Student's t distribution, which are over 200 packages, and the parts of Plot that charts use.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

/** A comment with the licence texts of every package in a bundle, each text once. */
function licences({ moduleIds }) {
  const packages = new Set(
    moduleIds.flatMap((id) => id.match(/.*node_modules[\\/](?:@.+?[\\/])?[^\\/]+/) ?? []),
  );
  const files = [...packages].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^(notice|licen[cs]e)/i.test(name))
      .map((name) => join(folder, name)),
  );
  const texts = new Set(files.map((file) => readFileSync(file, 'utf8')));
  return `/*\n${[...texts].join('\n').replaceAll('*/', '* /')}*/`;
}

const DIST = fileURLToPath(new URL('../dist', import.meta.url));

/** Gives each bundled module the URL that it had, so that it still finds the files beside it. */
const keepUrls = {
  name: 'keep-urls',
  transform(code, id) {
    if (!id.startsWith(DIST)) return undefined;
    const path = relative(DIST, id).replaceAll(sep, '/');
    return code.replaceAll('import.meta.url', `new URL('__DIST__/${path}', import.meta.url).href`);
  },
  renderChunk: (code, { fileName }) =>
    code.replaceAll('__DIST__/', '../'.repeat(fileName.split('/').length - 1)),
};

// An installed package has no stdlib, so the built module is pointed at the bundles. The programs below include it.
const student = join(DIST, 'core/stats/student.js');
for (const name of ['cdf', 'quantile']) {
  const [library, bundle] = [`@stdlib/stats-base-dists-t-${name}`, `student-${name}.cjs`];
  await build({
    input: fileURLToPath(import.meta.resolve(library)),
    platform: 'node',
    output: {
      file: join(DIST, 'core/stats', bundle),
      format: 'cjs',
      minify: true,
      comments: false,
      postBanner: licences,
    },
  });
  writeFileSync(student, readFileSync(student, 'utf8').replace(library, `./${bundle}`));
}

// Node takes about a millisecond for each module, and the command, a worker and a thread have hundreds each.
// Each bundle replaces its program's first module. The library keeps its modules.
// A host is sent the agent and the folder `worker/`, so their chunks are kept apart from the command's.
const PROGRAMS = {
  'cli/main': 'chunks',
  'commands/hosts/agent/main': 'worker/chunks',
  'worker/main': 'worker/chunks',
  'worker/threads/thread': 'worker/chunks',
};
for (const chunks of Object.values(PROGRAMS)) rmSync(join(DIST, chunks), { recursive: true, force: true });
for (const [program, chunks] of Object.entries(PROGRAMS)) {
  await build({
    input: { [program]: join(DIST, `${program}.js`) },
    platform: 'node',
    external: ['koffi'],
    plugins: [keepUrls],
    output: {
      dir: DIST,
      chunkFileNames: `${chunks}/[name]-[hash].js`,
      comments: false,
      postBanner: licences,
    },
  });
}

await build({
  input: fileURLToPath(new URL('../src/pipeline/report/charts/plot.ts', import.meta.url)),
  platform: 'node',
  output: {
    file: fileURLToPath(new URL('../dist/pipeline/report/charts/plot.js', import.meta.url)),
    minify: true,
    comments: false,
    postBanner: licences,
  },
});
