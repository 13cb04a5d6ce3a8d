# Launches a kernel of its own, and one that PyOpenCL writes.
import numpy
import pyopencl as cl
import pyopencl.array

platform = next(each for each in cl.get_platforms() if "Portable" in each.name)
context = cl.Context(platform.get_devices()[:1])
queue = cl.CommandQueue(context)
x = cl.array.to_device(queue, numpy.linspace(-1, 1, 1024))
program = cl.Program(context, "kernel void root(global double *x) { x[get_global_id(0)] = sqrt(x[get_global_id(0)]); }")
program.build().root(queue, x.shape, None, x.data)
print(numpy.nansum((3 * x).get()))
