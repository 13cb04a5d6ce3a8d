"""cuBLAS's rates on a whole product, through PyTorch, on data like that of the `matrix` and `matmul` suites.

    python3 benchmarks/cublas.py
"""

import time

import torch


def rate(name, n, product):
    """The best and the median of 10 runs, in 10^12 operations a second, after the card has had time to cool."""
    time.sleep(0.3)
    times = []
    for _ in range(13):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
        product()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1e3)
    times = sorted(times[3:])
    print(f"{name} n={n}: median {2 * n**3 / times[5] / 1e12:.1f}, best {2 * n**3 / times[0] / 1e12:.1f}")


def floats(name, n, dtype, tf32=False, low=0):
    torch.backends.cuda.matmul.allow_tf32 = tf32
    a, b = (torch.empty(n, n, device="cuda").uniform_(low, 1).to(dtype) for _ in range(2))
    for layout, right in (("", b), (" turned", b.t())):
        rate(name + layout, n, lambda: a @ right)


def octets(low, high, n):
    return [torch.randint(low, high, (n, n), device="cuda", dtype=torch.int8) for _ in range(2)]


print(torch.cuda.get_device_name())
floats("fp32", 4096, torch.float32)
floats("fp16", 8192, torch.float16)
floats("fp16 of both signs", 8192, torch.float16, low=-1)
floats("bf16", 8192, torch.bfloat16)
floats("tf32", 8192, torch.float32, tf32=True)
floats("fp64", 4096, torch.float64)

a, b = (each.view(torch.float8_e4m3fn) for each in octets(0x20, 0x40, 8192))
one = torch.ones((), device="cuda")
rate("fp8", 8192, lambda: torch._scaled_mm(a, b.t(), one, one, out_dtype=torch.bfloat16, use_fast_accum=True))
a, b = octets(-128, 128, 8192)
rate("int8", 8192, lambda: torch._int_mm(a, b.t()))
