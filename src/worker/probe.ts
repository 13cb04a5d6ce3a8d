import { messageOf } from '../core/protocol/errors.js';
import type { Probe } from '../core/protocol/messages.js';
import { loadOpenCL } from './opencl/api.js';
import { describeDevice, listDevices, listPlatforms } from './opencl/platform.js';

/** A platform that answers with errors hides no other. */
export function probe(): Probe {
  const found: Probe = { devices: [], problems: [] };
  try {
    loadOpenCL();
  } catch (error) {
    return { ...found, noLoader: messageOf(error) };
  }
  for (const [platform, handle] of listPlatforms().entries()) {
    try {
      for (const [device, each] of listDevices(handle).entries()) {
        found.devices.push({ facts: describeDevice(handle, each), address: { platform, device } });
      }
    } catch (error) {
      found.problems.push(`platform ${platform} cannot be used: ${messageOf(error)}`);
    }
  }
  return found;
}
