import type { MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { buffersDiffer, declaredWorkDiffers } from '../../verdicts/conditions.js';
import type { Entry } from './benchmarks.js';
import { isMeasured } from './group.js';

/** The bytes in all of a case's buffers, where the results record them. */
export function bufferTotal({ sizes }: MeasuredCase): number | undefined {
  return sizes && Object.values(sizes.buffers).reduce((a, b) => a + b, 0);
}

export function workDiffers(a: MeasuredCase, b: MeasuredCase): boolean {
  return buffersDiffer(a, b) || declaredWorkDiffers(a, b);
}

/** Whether some case is a problem of one size on one device, and of another size on another. */
export function sizesDiffer(entries: Entry[]): boolean {
  return groupBy(entries, ({ key }) => key).some((sameCase) => {
    const [first, ...others] = sameCase.map(({ result }) => result).filter(isMeasured);
    return first !== undefined && others.some((other) => workDiffers(first, other));
  });
}
