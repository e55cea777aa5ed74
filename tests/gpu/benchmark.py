"""Times MobileNetV2 and ResNet-50 at batch 1 on each delegate, beside PyTorch with cuDNN. `tools/test --gpu` runs it.

The weights are random, and the same on every side. A time runs from an array on the host to an array on the host, in
float32 throughout.
"""

import functools
import importlib.util
import timeit

import numpy as np
from tensorflow_lite.interpreter import load_delegate

from tests.support import Model, T, ours

ROUNDS, RUNS = 7, 50


class Classifier(Model):
    def __init__(self):
        super().__init__()
        self.rng = np.random.default_rng(0)
        self.image = T("float32", [1, 224, 224, 3])

    def parameters(self, shape, channels):
        deviation = (np.prod(shape) / channels) ** -0.5
        return [self.rng.normal(0, spread, size).astype("f") for spread, size in [(deviation, shape), (0.1, channels)]]

    def convolve(self, x, channels, size=1, stride=1, activation="NONE", op="CONV_2D"):
        depth = x.shape[3]
        shape = [channels, size, size, depth] if op == "CONV_2D" else [1, size, size, depth]
        x, options = self.window(x, size, stride)
        inputs = [x, *self.parameters(shape, channels)]
        return self.op(op, inputs, x.like([1, 1, 1, channels]), fused_activation_function=activation, **options)

    def window(self, x, size, stride):
        """Padded evenly, as PyTorch's converters do it."""
        if stride > 1 and size > 1:
            x = self.op("PAD", [x, [[0, 0], *[[size // 2] * 2] * 2, [0, 0]]], x.like(x.shape))
        return x, {"padding": "VALID" if stride > 1 else "SAME", "stride_h": stride, "stride_w": stride}

    def classify(self, x):
        self.op("FULLY_CONNECTED", [self.op("MEAN", [x, [1, 2]]), *self.parameters([1000, x.shape[3]], 1000)])
        return self


def mobilenet_v2():
    net = Classifier()
    x = net.convolve(net.image, 32, 3, 2, "RELU6")
    stages = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)]
    for expansion, channels, blocks, stride in stages:
        for block in range(blocks):
            y = net.convolve(x, x.shape[3] * expansion, activation="RELU6") if expansion > 1 else x
            y = net.convolve(
                net.convolve(y, y.shape[3], 3, 1 if block else stride, "RELU6", "DEPTHWISE_CONV_2D"), channels
            )
            x = net.op("ADD", [x, y], y.like(y.shape)) if block else y
    return net.classify(net.convolve(x, 1280, activation="RELU6"))


def resnet_50():
    net = Classifier()
    x, options = net.window(net.convolve(net.image, 64, 7, 2, "RELU"), 3, 2)
    x = net.op("MAX_POOL_2D", [x], x.like(x.shape), filter_height=3, filter_width=3, **options)
    for channels, blocks, stride in [(64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)]:
        for block in range(blocks):
            y = net.convolve(net.convolve(x, channels, activation="RELU"), channels, 3, 1 if block else stride, "RELU")
            y = net.convolve(y, 4 * channels)
            shortcut = x if block else net.convolve(x, 4 * channels, 1, stride)
            x = net.op("ADD", [shortcut, y], y.like(y.shape), fused_activation_function="RELU")
    return net.classify(x)


def in_interpreter(model, delegates):
    interpreter = ours(model, experimental_delegates=delegates)
    interpreter.allocate_tensors()
    (source,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()

    def run(image):
        interpreter.set_tensor(source["index"], image)
        interpreter.invoke()
        return interpreter.get_tensor(result["index"])

    return run


def in_pytorch(net, device="cuda"):
    """Eager, with cuDNN choosing its fastest algorithms. Windows pad themselves, so PAD costs nothing."""
    import torch
    from torch.nn import functional as f

    torch.backends.cudnn.benchmark, torch.backends.cudnn.allow_tf32 = True, False
    activations = {"RELU": f.relu_, "RELU6": lambda x: f.relu6(x, inplace=True)}

    def function_of(node):
        constants = [torch.from_numpy(tensor.data).to(device) for tensor in node.inputs if tensor.data is not None]
        if "CONV" in node.op:
            depthwise = node.op != "CONV_2D"
            weights = constants[0].permute((3, 0, 1, 2) if depthwise else (0, 3, 1, 2)).contiguous()
            stride, padding, groups = node.options["stride_h"], weights.shape[2] // 2, len(weights) if depthwise else 1
            return lambda x: f.conv2d(x, weights, constants[1], stride, padding, 1, groups)
        return {
            "ADD": torch.add,
            "FULLY_CONNECTED": lambda x: f.linear(x, *constants),
            "MAX_POOL_2D": lambda x: f.max_pool2d(x, 3, 2, 1),
            "MEAN": lambda x: x.mean((2, 3)),
            "PAD": lambda x: x,
        }[node.op]

    steps = [
        (
            function_of(node),
            activations.get(node.options.get("fused_activation_function")),
            [tensor for tensor in node.inputs if tensor.data is None],
            node.outputs[0],
        )
        for node in net.nodes
    ]

    @torch.inference_mode()
    def run(image):
        values = {net.image: torch.from_numpy(image).to(device).permute(0, 3, 1, 2).contiguous()}
        for function, activation, inputs, output in steps:
            result = function(*[values[tensor] for tensor in inputs])
            values[output] = activation(result) if activation else result
        return result.cpu().numpy()

    return run


def main():
    delegates = {}
    for name in ("cuda", "tensorrt"):
        try:
            delegates[name] = load_delegate(name)
        except ValueError as error:
            print(f"Skipped {name}: {str(error).splitlines()[-1]}")
    has_pytorch = importlib.util.find_spec("torch")
    if delegates and not has_pytorch:
        print("Skipped PyTorch: pip install torch")
    for make in (mobilenet_v2, resnet_50) if delegates else ():
        net = make()
        model, image = bytes(net), net.image.sample(net.rng)
        runs = {name: in_interpreter(model, [delegate]) for name, delegate in delegates.items()}
        runs |= {"PyTorch": in_pytorch(net)} if has_pytorch else {}
        expected = in_interpreter(model, [])(image)
        for name, run in runs.items():
            np.testing.assert_allclose(run(image), expected, atol=1e-3 * np.abs(expected).max(), err_msg=name)
        calls = [functools.partial(run, image) for run in runs.values()]
        rounds = [[timeit.timeit(call, number=RUNS) / RUNS for call in calls] for _ in range(ROUNDS)]
        seconds = dict(zip(runs, np.median(rounds, 0), strict=True))
        for name, time in seconds.items():
            ratio = (
                f", {seconds['PyTorch'] / time:.2f}x as fast as PyTorch" if has_pytorch and name != "PyTorch" else ""
            )
            print(f"{make.__name__} on {name}: {time * 1e3:.3f} ms{ratio}")


if __name__ == "__main__":
    main()
