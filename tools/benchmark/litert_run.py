"""LiteRT has no command line. This is the plain script that its users would write for `tflite-tailor run`."""

import argparse

import numpy as np

from tools.benchmark.runtimes import LITERT, loader


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("inputs", nargs="+")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--output")
    options = parser.parse_args()
    feed = list(np.load(options.inputs[0]).values())
    run = loader(LITERT)(options.model, feed, options.threads)
    outputs: list[object] = []
    for path in options.inputs:
        for array, loaded in zip(feed, np.load(path).values(), strict=True):
            array[...] = loaded
        outputs += run()  # type: ignore[arg-type]
    np.savez(options.output, *outputs)  # type: ignore[arg-type]


if __name__ == "__main__":
    main()
