"""Measures other runtimes on an embedding model, for the benchmark group `encoder`.

Usage: encoder_peers.py FOLDER SCRATCH TOKEN...

It prints a line for each runtime: tokens a CPU-second on one thread, and a name.
With SCRATCH as "-" it leaves out ONNX Runtime, whose instruction set cannot be chosen.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import transformers


def report(name: str, run: Callable[[Any], object], passage: list[int]) -> None:
    """Prints the rate at the batch size that suits the runtime best."""
    best = 0.0
    for size in (2, 8):
        batch = torch.tensor([passage] * size)
        run(batch)
        began, tokens = time.process_time(), 0
        while time.process_time() - began < 0.5:
            run(batch)
            tokens += batch.numel()
        best = max(best, tokens / (time.process_time() - began))
    print(best, name, flush=True)


def onnx_runtime(model: Any, scratch: Path, passage: list[int]) -> None:
    """Exports the model, as its publisher has no export, and quantises that."""
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    exported, quantised = scratch / "float32.onnx", scratch / "int8.onnx"
    torch.onnx.export(
        model,
        (torch.tensor([passage] * 2),),
        exported,
        input_names=["input_ids"],
        dynamic_axes={"input_ids": {0: "batch"}},
        dynamo=False,
    )
    quantize_dynamic(exported, quantised)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(quantised, options)
    report(
        f"ONNX Runtime {onnxruntime.__version__} int8",
        lambda batch: session.run(None, {"input_ids": batch.numpy()}),
        passage,
    )


def main() -> None:
    folder, scratch, *tokens = sys.argv[1:]
    passage = [int(token) for token in tokens]
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    model = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    name = f"PyTorch {torch.__version__}"
    report(f"{name} float32", model, passage)
    linear = {torch.nn.Linear}
    report(f"{name} int8", torch.ao.quantization.quantize_dynamic(model, linear), passage)
    if scratch != "-":
        onnx_runtime(model, Path(scratch), passage)


if __name__ == "__main__":
    main()
