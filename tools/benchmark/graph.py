"""Times tensorflow_lite.graph beside TensorFlow: small eager ops, training steps, and building long graphs."""

import os
import tempfile
import timeit
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from tensorflow_lite import graph as tg

ROUNDS, ROUND_SECONDS = 200, 0.001
BATCH, WIDTHS, RATE = 32, [64, 128, 64, 10], 0.1

Work = Callable[[], object]


def fastest(*contenders: Work) -> list[float]:
    """Seconds for each, as its best of several alternating rounds."""
    counts = []
    for work in contenders:
        work()
        counts.append(max(1, int(ROUND_SECONDS / (timeit.timeit(work, number=20) / 20))))
    rounds = [
        [timeit.timeit(work, number=n) / n for work, n in zip(contenders, counts, strict=True)] for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def eager_ops(tf: Any) -> dict[str, list[Work]]:
    """TensorFlow's `+` adds dispatch in Python to its op, so its raw op is timed too, and the faster counts."""
    square = np.ones((4, 4), np.float32)
    a, x = tg.tensor(square), tf.constant(square)
    return {
        "eager add, 4 x 4": [lambda: a + a, lambda: x + x, lambda: tf.raw_ops.AddV2(x=x, y=x)],
        "eager matmul, 4 x 4": [lambda: a @ a, lambda: x @ x, lambda: tf.raw_ops.MatMul(a=x, b=x)],
        "eager relu, 4 x 4": [lambda: tg.relu(a), lambda: tf.nn.relu(x)],
    }


def training_steps(tf: Any) -> dict[str, list[Work]]:
    rng = np.random.default_rng(0)
    shapes = [shape for pair in pairwise(WIDTHS) for shape in (pair, pair[1:])]
    initial = [rng.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    batch = rng.normal(size=(BATCH, WIDTHS[0])).astype(np.float32), rng.integers(10, size=BATCH, dtype=np.int32)

    def logits(weights: list[Any], x: Any, relu: Callable[[Any], Any]) -> Any:
        for layer in range(0, len(weights), 2):
            x = (relu(x) if layer else x) @ weights[layer] + weights[layer + 1]
        return x

    def our_step(weights: list[tg.Tensor], x: tg.Tensor, labels: tg.Tensor) -> Any:
        with tg.GradientTape(weights) as tape:
            loss = tg.mean(tg.softmax_cross_entropy(logits(weights, x, tg.relu), labels))
        return [w - RATE * slope for w, slope in zip(weights, tape.gradient(loss, weights), strict=True)], loss

    def ours(step: Callable[..., Any]) -> Work:
        weights, inputs = [tg.tensor(each) for each in initial], [tg.tensor(each) for each in batch]

        def work() -> float:
            weights[:], loss = step(weights, *inputs)
            return float(loss)

        return work

    def theirs(compiled: Callable[[Any], Any]) -> Work:
        weights, inputs = [tf.Variable(each) for each in initial], [tf.constant(each) for each in batch]

        @compiled
        def step(x: Any, labels: Any) -> Any:
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean(
                    tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits(weights, x, tf.nn.relu))
                )
            for w, slope in zip(weights, tape.gradient(loss, weights), strict=True):
                w.assign_sub(RATE * slope)
            return loss

        return lambda: float(step(*inputs))

    steps = {
        "training step, eager": [ours(our_step), theirs(lambda step: step)],
        "training step, traced": [ours(tg.function(our_step)), theirs(tf.function)],
        "training step, traced; TensorFlow with XLA": [
            ours(tg.function(our_step)),
            theirs(tf.function(jit_compile=True)),
        ],
    }
    for pair in steps.values():
        losses = [[work() for _ in range(20)] for work in pair]
        np.testing.assert_allclose(np.array(losses[0]), np.array(losses[1]), rtol=1e-3)
    return steps


def build_and_save(nodes: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = perf_counter()
        x = y = tg.placeholder([4])
        for _ in range(nodes // 2):
            y = tg.tanh(y + x)
        tg.Graph(x, y).save(Path(folder, "chain.tflite"))
        return perf_counter() - start


def main() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    print(f"| Work | Ours, µs | TensorFlow {tf.__version__}, µs | Ratio |\n|---|--:|--:|--:|")
    for name, contenders in (eager_ops(tf) | training_steps(tf)).items():
        ours, *theirs = fastest(*contenders)
        print(f"| {name} | {ours * 1e6:.2f} | {min(theirs) * 1e6:.1f} | {min(theirs) / ours:.1f} |", flush=True)
    print("\n| Nodes | Build and save, s | Per node, µs |\n|--:|--:|--:|")
    for nodes in (1_000, 10_000, 100_000):
        seconds = min(build_and_save(nodes) for _ in range(3))
        print(f"| {nodes:,} | {seconds:.3f} | {seconds / nodes * 1e6:.1f} |", flush=True)


if __name__ == "__main__":
    main()
