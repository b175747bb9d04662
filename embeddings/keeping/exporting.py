"""Write a network as ONNX with 8-bit matrix products. `networks` runs this as a process of its own."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from filelock import FileLock
from onnxruntime.quantization import quantize_dynamic
from transformers import AttentionInterface

FLOAT = 1  # ONNX's number for float32


class _Attention(torch.autograd.Function):
    """Becomes ONNX Runtime's fused kernel. It takes no mask, since no batch is padded."""

    @staticmethod
    def forward(context: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        parts = (each.unflatten(2, (heads, -1)).transpose(1, 2) for each in (query, key, value))
        return torch.nn.functional.scaled_dot_product_attention(*parts).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        return graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads).setType(query.type())


def _attend(module: Any, query: Any, key: Any, value: Any, *_: Any, **__: Any) -> tuple[Any, None]:
    heads = module.config.num_attention_heads
    return _Attention.apply(*(each.transpose(1, 2).flatten(2) for each in (query, key, value)), heads), None


class _ScaledByToken(torch.nn.Module):
    """8 bits cover one range for a whole batch. After a GELU a few tokens are huge, and would leave the rest none."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.layer, self.bias, layer.bias = layer, layer.bias, None  # type: ignore[assignment]

    def forward(self, inputs: Any) -> Any:
        sizes = inputs.amax(dim=-1, keepdim=True).clamp(min=0.5)
        return self.layer(inputs * sizes.reciprocal()) * sizes + self.bias


class _ScaledByChannel(torch.nn.Module):
    """After a layer norm it is a few channels that are huge. Half of their size moves into the weights."""

    def __init__(self, layer: torch.nn.Linear, sizes: Any) -> None:
        super().__init__()
        self.layer, self.scales = layer, (layer.weight.abs().amax(dim=0) / sizes).sqrt()
        layer.weight.div_(self.scales)

    def forward(self, inputs: Any) -> Any:
        return self.layer(inputs * self.scales)


def _even_out_inputs(module: Any) -> None:
    """Of the feed-forward layers, where rounding does most harm. The same channels are huge for any input."""
    layers = {name: layer for name, layer in module.named_modules() if isinstance(layer, torch.nn.Linear)}
    seen: dict[Any, Any] = {}
    hooks = [layer.register_forward_pre_hook(seen.__setitem__) for layer in layers.values()]
    module(*module.example)
    for hook in hooks:
        hook.remove()
    for name, layer in layers.items():
        if layer.in_features > layer.out_features:
            module.set_submodule(name, _ScaledByToken(layer))
        elif layer.in_features < layer.out_features:
            module.set_submodule(name, _ScaledByChannel(layer, seen[layer][0].abs().amax(dim=(0, 1))))


def _fuse(source: Path, target: Path) -> None:
    options = onnxruntime.SessionOptions()
    # The level above this one would tie the file to one kind of processor.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(target)
    # The fused SkipLayerNorm takes twice as long as its two parts.
    onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"])


def export(path: Path, definition: str, folder: Path, corrections: Path | None) -> None:
    AttentionInterface.register("onnx", _attend)
    module = import_module(definition).build(folder, corrections, attn_implementation="onnx")
    _even_out_inputs(module)
    whole, draft = path.with_suffix(".float"), path.with_suffix(".part")
    names = [f"input{number}" for number in range(len(module.example))]
    axes = {name: dict(enumerate(module.axes)) for name in names}
    torch.onnx.export(
        module, module.example, whole, input_names=names, dynamic_axes=axes, dynamo=False, opset_version=20
    )
    # Without VNNI, products of full 8-bit numbers overflow.
    options = {"per_channel": True, "reduce_range": True, "extra_options": {"DefaultTensorType": FLOAT}}
    quantize_dynamic(whole, whole, op_types_to_quantize=["MatMul"], **options)
    _fuse(whole, draft)
    whole.unlink()
    draft.replace(path)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    # The lock goes with a killed process, whose drafts the next one writes over.
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            export(target, sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]) if sys.argv[4] else None)
