"""PyTorch's times for the shapes of the `inference` suite, from events around one call with the card kept busy before it.

    python3 benchmarks/pytorch.py
"""

import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel


def measure(name, size, call):
    """The median of 50 calls. The wait before each hides the time that Python takes to launch it."""
    times = []
    for _ in range(55):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(500_000)
        start.record()
        call()
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1e3)
    time = sorted(times[5:])[25]
    print(f"{name}: {time * 1e6:.1f} µs, {size / time / 1e9:.0f} GB/s")


print(torch.cuda.get_device_name(), "PyTorch", torch.__version__)
x = torch.randn(8192, 8192, device="cuda")
gain = torch.randn(8192, device="cuda")
measure("rms-norm", 2 * x.nbytes, lambda: F.rms_norm(x, (8192,), gain, 1e-5))
measure("softmax", 2 * x.nbytes, lambda: torch.softmax(x, -1))

queries = torch.randn(1, 32, 1, 128, device="cuda", dtype=torch.half)
keys, values = (torch.empty(1, 8, 131072, 128, device="cuda", dtype=torch.half).uniform_(-2, 2) for _ in range(2))
for backend in (SDPBackend.FLASH_ATTENTION, SDPBackend.CUDNN_ATTENTION):
    with sdpa_kernel(backend):
        measure(
            f"attention, {backend.name}",
            keys.nbytes + values.nbytes,
            lambda: F.scaled_dot_product_attention(queries, keys, values, enable_gqa=True),
        )
