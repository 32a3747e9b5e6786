"""The student as two ONNX graphs of whole numbers, and its words."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from onsi.tagging.reader.network import CONTEXT_FILE, VERDICT_FILE, WORDS_FILE
from training.lessons import Lessons
from training.student import WIDTH, Layer, Student, lean_codes

# The few activations above this quantile are cut off, which leaves finer steps for the rest.
KEPT = 0.99999
# People call more mentions neutral than the other labels do. On held-out rows this gains on theirs and costs little.
NEUTRAL_BIAS = 0.5
OPSET, IR_VERSION = 17, 8


class _Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray | np.generic, **attributes: object) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, names, [output := f"value{len(self._nodes)}"], **attributes))
        return output

    def _constant(self, value: np.ndarray | np.generic) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def convolutions(self, values: str, layers: list[Layer], steps: list[np.float32], zero: int = 0) -> str:
        """`steps` has what 1 stands for in the input and in each output. Cutting off at 0 is the ReLU."""
        values = self.add("Transpose", values, perm=[0, 2, 1])
        for layer, step, next_step in zip(layers, steps, steps[1:], strict=False):
            weights, weight_steps = _whole(layer)
            bias = np.round(layer.bias.numpy() / (step * weight_steps)).astype(np.int32)
            inputs = values, step, np.uint8(zero), weights, weight_steps, np.int8(0), next_step, np.uint8(0), bias
            pads = [layer.dilation * (weights.shape[2] // 2)] * 2
            values, zero = self.add("QLinearConv", *inputs, dilations=[layer.dilation], pads=pads), 0
        return self.add("Transpose", values, perm=[0, 2, 1])

    def save(self, path: Path, inputs: dict[str, tuple[int, ...]], output: tuple[int, ...]) -> None:
        """An input or output is its type, and then its width if it has one."""
        *given, made = (
            helper.make_tensor_value_info(name, kind, [1, "count", *width])
            for name, (kind, *width) in [*inputs.items(), (self._nodes[-1].output[0], output)]
        )
        graph = helper.make_graph(self._nodes, path.stem, given, [made], self._constants)
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION), path)


def _whole(layer: Layer) -> tuple[np.ndarray, np.ndarray]:
    return (layer.weight / layer.steps).round().numpy().astype(np.int8), layer.steps.flatten().numpy()


@torch.inference_mode()
def export(student: Student, sample: Lessons, folder: Path) -> None:
    """`sample` shows how large each layer's activations get."""
    runs = [student(passage) for passage, _ in student.eval().parts(sample, np.flatnonzero(sample.weights))]
    steps = [np.float32(np.quantile(torch.cat(layer).abs().numpy(), KEPT) / 255) for layer in zip(*runs, strict=True)]
    context, (*hidden, last) = student.layers()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WORDS_FILE).write_text(" ".join(student.vocabulary), encoding="utf-8", newline="")

    # Word vectors have a sign, so they take steps twice as large, around 128.
    steps[0] *= 2
    graph, vectors = _Graph(), student.vectors(torch.arange(len(student.vocabulary)))
    graph.convolutions(graph.add("Gather", _bytes(vectors / steps[0] + 128), "words"), context, steps, 128)
    graph.save(folder / CONTEXT_FILE, {"words": (TensorProto.INT32,)}, (TensorProto.UINT8, WIDTH))

    graph, steps = _Graph(), steps[len(context) :]
    values = graph.add("Concat", "features", graph.add("Gather", _bytes(lean_codes() / steps[0]), "leans"), axis=2)
    weights, weight_steps = _whole(last)
    sums = graph.add("MatMulInteger", graph.convolutions(values, hidden, steps), weights[..., 0].T)
    scaled = graph.add("Mul", graph.add("Cast", sums, to=TensorProto.FLOAT), weight_steps * steps[len(hidden)])
    graph.add("Add", scaled, last.bias.numpy() + np.array([0, 0, 0, NEUTRAL_BIAS, 0], np.float32))
    inputs = {"features": (TensorProto.UINT8, 5 * WIDTH), "leans": (TensorProto.INT32,)}
    graph.save(folder / VERDICT_FILE, inputs, (TensorProto.FLOAT, len(weights)))


def _bytes(values: torch.Tensor) -> np.ndarray:
    return values.round().clamp(0, 255).numpy().astype(np.uint8)
