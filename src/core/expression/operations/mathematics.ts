// The functions of floats that OpenCL C has built in, in double precision.

const ROOT_OF_PI = Math.sqrt(Math.PI);
/** Below this the series of `erf` is the quicker, and above it the continued fraction of `erfc`. */
const ERF_SPLIT = 1;

/** By the series whose terms are all positive, so that none cancels another. */
function erfNearZero(x: number): number {
  let [term, total] = [x, x];
  for (let k = 3; Math.abs(term) > 1e-17 * Math.abs(total); k += 2) {
    term *= (2 * x * x) / k;
    total += term;
  }
  return (2 / ROOT_OF_PI) * Math.exp(-x * x) * total;
}

/** By Laplace's continued fraction, from the inside out. It converges the sooner, the larger x is. */
function erfcOfLarge(x: number): number {
  let tail = x;
  for (let k = Math.ceil(12 + 240 / (x * x)); k > 0; k--) tail = x + k / 2 / tail;
  return Math.exp(-x * x) / ROOT_OF_PI / tail;
}

function erf(x: number): number {
  return Math.abs(x) >= ERF_SPLIT ? Math.sign(x) * (1 - erfcOfLarge(Math.abs(x))) : erfNearZero(x);
}

function erfc(x: number): number {
  return x >= ERF_SPLIT ? erfcOfLarge(x) : 1 - erf(x);
}

/** Exact at whole and half numbers, which `sin(pi * x)` is not. */
function sinpi(x: number): number {
  const whole = Math.round(x);
  return (whole % 2 === 0 ? 1 : -1) * Math.sin(Math.PI * (x - whole));
}

function cospi(x: number): number {
  const whole = Math.round(x);
  return (whole % 2 === 0 ? 1 : -1) * Math.sin(Math.PI * (0.5 - Math.abs(x - whole)));
}

/** The coefficients of Stirling's series, from the Bernoulli numbers. From 10 on they give a double's digits. */
const STIRLING = [1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156];
const STIRLING_FROM = 10;

function lgamma(x: number): number {
  if (x === 1 || x === 2) return 0;
  if (Math.abs(x) === Infinity) return Infinity;
  if (x <= 0) return Math.log(Math.PI / Math.abs(sinpi(x))) - lgamma(1 - x);
  let [z, product] = [x, 1];
  for (; z < STIRLING_FROM; z++) product *= z;
  const series = STIRLING.reduceRight((rest, coefficient) => coefficient + rest / (z * z)) / z;
  return (z - 0.5) * Math.log(z) - z + Math.log(Math.sqrt(2 * Math.PI) / product) + series;
}

function tgamma(x: number): number {
  if (x === 0) return 1 / x;
  if (x < 0) return Number.isInteger(x) ? Number.NaN : Math.PI / sinpi(x) / tgamma(1 - x);
  const value = Math.exp(lgamma(x));
  return Number.isInteger(x) && value < 2 ** 40 ? Math.round(value) : value;
}

/** Halves go to the even neighbour. */
function rint(x: number): number {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

function smoothstep(low: number, high: number, x: number): number {
  const share = Math.min(1, Math.max(0, (x - low) / (high - low)));
  return share * share * (3 - 2 * share);
}

const { sqrt, cbrt, exp, expm1, log, log2, log10, log1p, sign, abs: fabs } = Math;
const { sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh } = Math;

/** Each takes as many arguments as its function here has parameters. */
export const FLOAT_FUNCTIONS: Record<string, (...values: number[]) => number> = {
  ...{ sqrt, cbrt, exp, expm1, log, log2, log10, log1p, sign, fabs },
  ...{ sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh },
  ...{ erf, erfc, sinpi, cospi, lgamma, tgamma, rint, smoothstep },
  rsqrt: (x) => 1 / sqrt(x),
  exp2: (x) => 2 ** x,
  exp10: (x) => 10 ** x,
  hypot: (x, y) => Math.hypot(x, y),
  fmod: (x, y) => x % y,
  copysign: (x, y) => (y < 0 || Object.is(y, -0) ? -fabs(x) : fabs(x)),
  mix: (x, y, share) => x + (y - x) * share,
  mad: (a, b, c) => a * b + c,
  fdim: (x, y) => Math.max(x - y, 0),
  ldexp: (x, power) => x * 2 ** power,
  degrees: (x) => (x * 180) / Math.PI,
  radians: (x) => (x * Math.PI) / 180,
  // OpenCL C's gives 1 for a NaN, which would let a check pass on poison.
  step: (edge, x) => (x < edge ? 0 : x >= edge ? 1 : Number.NaN),
};
