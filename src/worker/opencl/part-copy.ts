// The commands that copy, and the maps that reach, a part of a buffer or an image.

import { type Area, bytesIn, endOf, hasGaps } from '../../core/protocol/steps/area.js';
import { cl, type Pointer, sizes } from './api.js';
import type { Resource } from './context.js';
import type { Command, Queue } from './queue.js';

interface OnDevice {
  resource: Resource;
  area: Area;
}

export type End =
  | ({ kind: 'buffer' } & OnDevice)
  | ({ kind: 'image'; pixel: number; dimensions: number } & OnDevice)
  | { kind: 'host'; pointer: Pointer; area: Area };

type Device = Exclude<End, { kind: 'host' }>;
type Host = Extract<End, { kind: 'host' }>;

const ORIGIN = sizes([0, 0, 0]);
const MAP_FLAGS = { read: 1, write: 2, overwrite: 4 };

/** The part's origin and size as OpenCL takes them: across in bytes for a buffer, and in pixels for an image. */
function boxOf(end: Device): [origin: BigUint64Array, size: BigUint64Array] {
  const { offset, size, rowPitch, slicePitch } = end.area;
  const unit = end.kind === 'image' ? end.pixel : 1;
  const row = Math.floor((offset % slicePitch) / rowPitch);
  // A buffer that holds the part packed may have it begin anywhere, so its origin is a plain offset.
  const origin =
    hasGaps(end.area) || end.kind === 'image'
      ? [(offset % rowPitch) / unit, row, Math.floor(offset / slicePitch)]
      : [offset, 0, 0];
  return [sizes(origin), sizes([size[0] / unit, size[1], size[2]])];
}

function transfer(queue: Queue, direction: 'Read' | 'Write', device: Device, host: Host): Command {
  const [origin, size] = boxOf(device);
  const { area } = device;
  const { rowPitch, slicePitch } = host.area;
  const head = [queue.handle, device.resource.handle, 0] as const;
  const tail = [host.pointer + BigInt(host.area.offset), 0, null] as const;
  if (device.kind === 'image') {
    const pitches = [rowPitch, device.dimensions === 3 ? slicePitch : 0] as const;
    return (event) =>
      cl[`clEnqueue${direction}Image`](...head, origin, size, ...pitches, ...tail, event?.cell ?? null);
  }
  if (!hasGaps(area) && !hasGaps(host.area))
    return (event) =>
      cl[`clEnqueue${direction}Buffer`](...head, area.offset, bytesIn(area), ...tail, event?.cell ?? null);
  const pitches = [area.rowPitch, area.slicePitch, rowPitch, slicePitch] as const;
  return (event) =>
    cl[`clEnqueue${direction}BufferRect`](
      ...head,
      origin,
      ORIGIN,
      size,
      ...pitches,
      ...tail,
      event?.cell ?? null,
    );
}

function withinDevice(queue: Queue, from: Device, to: Device): Command {
  const [[source, size], [target, targetSize]] = [boxOf(from), boxOf(to)];
  const head = [queue.handle, from.resource.handle, to.resource.handle] as const;
  const [a, b] = [from.area, to.area];
  if (from.kind === 'image' && to.kind === 'image')
    return (event) => cl.clEnqueueCopyImage(...head, source, target, size, 0, null, event?.cell ?? null);
  if (from.kind === 'image')
    return (event) =>
      cl.clEnqueueCopyImageToBuffer(...head, source, size, b.offset, 0, null, event?.cell ?? null);
  if (to.kind === 'image')
    return (event) =>
      cl.clEnqueueCopyBufferToImage(...head, a.offset, target, targetSize, 0, null, event?.cell ?? null);
  if (!hasGaps(a) && !hasGaps(b))
    return (event) =>
      cl.clEnqueueCopyBuffer(...head, a.offset, b.offset, bytesIn(a), 0, null, event?.cell ?? null);
  const pitches = [a.rowPitch, a.slicePitch, b.rowPitch, b.slicePitch] as const;
  return (event) =>
    cl.clEnqueueCopyBufferRect(...head, source, target, size, ...pitches, 0, null, event?.cell ?? null);
}

/** At least one end is on the device. Against an image, the part of a device buffer has no gaps. */
export function copyPart(queue: Queue, from: End, to: End): Command {
  if (from.kind === 'host') return transfer(queue, 'Write', to as Device, from);
  return to.kind === 'host' ? transfer(queue, 'Read', from, to) : withinDevice(queue, from, to);
}

/** Waits until the part can be reached from the host. */
export function mapPart(queue: Queue, end: End, mode: 'read' | 'write'): Host & { unmap(): void } {
  if (end.kind === 'host') return { ...end, unmap: () => {} };
  const { area, resource } = end;
  // The gaps between a buffer's rows are mapped too, and must keep their contents.
  const flags = MAP_FLAGS[mode === 'write' && !hasGaps(area) ? 'overwrite' : mode];
  const head = [queue.handle, resource.handle, 1, flags] as const;
  const [row, slice] = [sizes([area.rowPitch]), sizes([area.slicePitch])];
  const pointer =
    end.kind === 'image'
      ? cl.clEnqueueMapImage(...head, ...boxOf(end), row, slice, 0, null, null)
      : cl.clEnqueueMapBuffer(...head, area.offset, endOf(area) - area.offset, 0, null, null);
  return {
    kind: 'host',
    pointer,
    area: { ...area, offset: 0, rowPitch: Number(row[0]), slicePitch: Number(slice[0]) },
    unmap: () => cl.clEnqueueUnmapMemObject(queue.handle, resource.handle, pointer, 0, null, null),
  };
}
