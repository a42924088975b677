"""The whole path from raw columns to the answer, in standard ONNX operators and float64."""

import ast
import json
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from rbfnet import _core

_VALUE, _LEVEL, _EMPTY_FLAG, _CODE, _COSINE, _SINE = range(6)
_FARTHEST = 1e100
_OPERATORS = {"Add": "Add", "Sub": "Sub", "Mult": "Mul", "Div": "Div", "fmax": "Max"} | {
    name: name.capitalize() for name in ("exp", "log", "pow", "sqrt")
}


class _Graph:
    """Calling it adds an operator. A string is an earlier result; anything else is a constant."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *operands: Any, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator}_{len(self.nodes)}"
        names = [o if isinstance(o, str) else self._constant(o) for o in operands]
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def row_sum(self, values: str) -> str:
        return self("ReduceSum", values, [1])


def _warp(op: _Graph, values: str, columns: list[dict[str, Any]], width: int) -> str:
    """A bent scale is the sum of its stretches, each with the value clamped to it."""
    low, high = np.full(width, -np.inf), np.full(width, np.inf)
    for column in columns:
        if "warp" not in column:
            continue
        k, knots, heights = column["first_input"], *map(np.array, column["warp"].values())
        if len(knots) == 2:
            low[k], high[k] = knots
            continue
        within = op("Min", op("Max", op("Gather", values, [k], axis=1), knots[:-1]), knots[1:])
        slopes = np.diff(heights) / np.diff(knots)
        bent = op("Add", op("MatMul", op("Sub", within, knots[:-1]), slopes[:, None]), heights[0])
        values = op("Where", np.arange(width) == k, bent, values)
    return op("Min", op("Max", values, low), high)


def _encode(op: _Graph, model: _core.Model, columns: list[dict[str, Any]]) -> str:
    column, role, level, fill, shift, scale = model.encoding().T
    cells = op("Gather", "inputs", column.astype(np.int64), axis=1)
    empty = op("Not", op("Equal", cells, cells))
    filled = op("Where", empty, fill, cells)
    warped = _warp(op, filled, columns, len(role))
    if (waves := role >= _COSINE).any():
        periods = np.where(waves, level, 1)
        angles = op("Mul", op("Mod", filled, periods, fmod=1), 2 * np.pi / periods)
        sines = op("Sin", op("Add", angles, np.pi / 2 * (role == _COSINE)))
        warped = op("Where", waves, sines, warped)
    value = op("Div", op("Sub", warped, shift), scale)
    on = op(
        "Or",
        op("And", op("Equal", cells, level), role == _LEVEL),
        op("And", empty, role == _EMPTY_FLAG),
    )
    return op(
        "Where", np.isin(role, [_LEVEL, _EMPTY_FLAG]), op("Cast", on, to=TensorProto.DOUBLE), value
    )


def _formula(op: _Graph, node: ast.expr, variables: dict[str, Any]) -> Any:
    """Add the operators of a basis's formula, which C++ gives as an expression."""
    match node:
        case ast.Constant(int(value) | float(value)):
            return float(value)
        case ast.Name(name):
            return variables[name]
        case ast.UnaryOp(ast.USub(), operand):
            return op("Neg", _formula(op, operand, variables))
        case ast.BinOp(left, operator, right):
            operands = (_formula(op, side, variables) for side in (left, right))
            return op(_OPERATORS[type(operator).__name__], *operands)
        case ast.Call(ast.Name(name), arguments):
            return op(_OPERATORS[name], *(_formula(op, each, variables) for each in arguments))
    raise ValueError(f"ONNX has no operator for {ast.unparse(node)}")


def _gated(op: _Graph, x: str, gates: Any, units: int) -> str:
    """A product of logistic functions, as the exponential of the sum of their logarithms."""
    logits = op("Add", op("MatMul", x, gates[:, 2:].T), gates[:, 1])
    softplus = op("Log", op("Add", op("Exp", op("Neg", op("Abs", logits))), 1.0))
    logs = op("Sub", op("Min", logits, 0.0), softplus)
    return op("Exp", op("MatMul", logs, 1.0 * (gates[:, :1] == np.arange(units))))


def _network(op: _Graph, x: str, formula: str, info: dict[str, Any], parts: dict[str, Any]) -> str:
    # Differences, not dot products, which would cancel; an input at a time, so that memory
    # stays at rows by units.
    squares = op("MatMul", x, np.zeros(parts["centers"].T.shape))
    for k, (centers, widths) in enumerate(zip(parts["centers"].T, parts["widths"].T, strict=True)):
        if np.isfinite(widths).any():
            gaps = op("Mul", op("Sub", op("Gather", x, [k], axis=1), centers), 1 / widths)
            squares = op("Add", squares, op("Mul", gaps, gaps))
    squares = op("Min", squares, _FARTHEST)
    nearest = op("ReduceMin", squares, axes=[1]) if info["normalize"] else 0.0
    variables = {"s": squares, "nearest": nearest, "tiny": 1e-30}
    h = _formula(op, ast.parse(formula, mode="eval").body, variables)
    if len(parts["gates"]):
        h = _gated(op, x, parts["gates"], len(parts["centers"]))
    if info["normalize"]:
        h = op("Div", h, op.row_sum(h))
    y = op("Add", op("MatMul", h, parts["weights"]), parts["intercept"])
    if info["linear_term"]:
        y = op("Add", y, op("MatMul", x, parts["linear"].T))
    if info["consequent"] == "linear":
        slopes = op("Reshape", op("MatMul", h, parts["slopes"]), [-1, *parts["linear"].shape])
        y = op(
            "Add", y, op("ReduceSum", op("Mul", slopes, op("Unsqueeze", x, [1])), [2], keepdims=0)
        )
    return y


def _add_spikes(op: _Graph, y: str, x: str, coded: Any, parts: dict[str, Any]) -> str:
    centers, rates = parts["spike_centers"], parts["spike_rates"]
    distances = [op("MatMul", x, np.zeros((len(coded), 1))) for _ in rates]
    for k in np.flatnonzero(rates.any(axis=0)).tolist():
        gaps = op("Abs", op("Sub", op("Gather", x, [k], axis=1), centers[:, k]))
        gaps = op("Sign", gaps) if coded[k] else gaps
        for s, rate in enumerate(rates[:, k]):
            distances[s] = op("Add", distances[s], op("Mul", gaps, rate))
    for distance, height in zip(distances, parts["spike_heights"][0], strict=True):
        spikes = op("Exp", op("Neg", distance))
        y = op("Add", y, op("MatMul", spikes, height * parts["spike_weights"]))
    return y


def to_onnx(model: _core.Model) -> ModelProto:
    """One input of shape (rows, columns); one output of the targets or the probabilities."""
    info, parts = json.loads(model.describe()), model.scaled_parts()
    op = _Graph()
    x = _encode(op, model, info["columns"])
    coded = np.r_[model.encoding()[:, 1] == _CODE, np.zeros(len(parts["mixes"]), bool)]
    if len(parts["mixes"]):
        x = op("Concat", x, op("MatMul", x, parts["mixes"].T), axis=1)
    y = _network(op, x, model.formula, info, parts)
    if info["n_spikes"]:
        y = _add_spikes(op, y, x, coded, parts)
    if model.link in ("identity", "log"):
        y = op("Add", op("Mul", y, parts["target_scale"]), parts["target_shift"])
        y = op("Max", y, parts["target_floors"]) if parts["target_floors"].size else y
        op("Exp" if model.link == "log" else "Identity", y, output="prediction")
    elif model.link == "softmax":
        op("Softmax", y, axis=1, output="prediction")
    else:
        clipped = op("Max", y, 1e-300)
        op("Div", clipped, op.row_sum(clipped), output="prediction")

    outputs = info["classes"] or info["targets"]
    graph = helper.make_graph(
        op.nodes,
        "rbfnet",
        [
            helper.make_tensor_value_info(
                "inputs", TensorProto.DOUBLE, ["rows", len(info["columns"])]
            )
        ],
        [helper.make_tensor_value_info("prediction", TensorProto.DOUBLE, ["rows", len(outputs)])],
        op.constants,
    )
    result = helper.make_model(
        graph, producer_name="rbfnet", ir_version=8, opset_imports=[helper.make_opsetid("", 17)]
    )
    helper.set_model_props(
        result, {"columns": json.dumps(info["columns"]), "outputs": json.dumps(outputs)}
    )
    return result
