// Builds dist/ afresh, so that a package never holds the output of a source that is gone.

import { execSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';

const {
  npm_config_global: global,
  npm_config_install_links: copies,
  _PACOTE_NO_PREPARE_: fromGit,
} = process.env;

/** A global install passes its settings on to every npm that it starts. */
function npm(command) {
  execSync(`npm --global=false --prefix=. ${command}`, { stdio: ['ignore', 2, 2] });
}

if (fromGit && global === 'true' && copies !== 'true') {
  console.error(
    'A global install from git needs `--install-links`: without it npm links to a clone that it then deletes.',
  );
  process.exit(1);
}
// npm does not bring the compiler for a global install, nor for `npm pack` in a new checkout.
if (!existsSync('node_modules/typescript')) npm('ci --include=dev --ignore-scripts');
rmSync('dist', { recursive: true, force: true });
npm('run --silent build');
// A command that `npm link` made points at this file.
chmodSync('dist/cli/main.js', 0o755);
