const STRICT = ['-Wall', '-Wextra', '-pedantic', '-Werror'];

/** The command lines under which a generated header must build. */
export const STRICT_COMPILERS = [
  ['cc', '-std=c99', ...STRICT],
  ['c++', '-x', 'c++', '-std=c++11', ...STRICT],
];
