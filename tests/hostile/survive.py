"""Usage: survive.py CORRUPTIONS MODEL...

Loads and runs each model, or that many damaged copies in all, under caps on memory and time. Prints what became of
each: its error, or `ran`. A copy that ends in a signal is saved in the current folder.
"""

import contextlib
import os
import resource
import signal
import sys
from pathlib import Path

import numpy as np
from tensorflow_lite.interpreter import Interpreter

MEMORY = 512 << 20
SECONDS = 20  # of processor time


def outcome(path_or_content):
    """In a child process, so that the caps are its own and a signal is seen."""
    sys.stdout.flush()
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    # Linux does not enforce the first cap, so the library must keep to it by itself.
    resource.setrlimit(resource.RLIMIT_RSS, (MEMORY, MEMORY))
    if "LD_PRELOAD" not in os.environ:  # ASan needs terabytes of addresses, and much more time
        resource.setrlimit(resource.RLIMIT_AS, (4 * MEMORY, 4 * MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS + 1))
    # A damaged loop may be endless and valid, and must then stop as it does for Ctrl-C.
    signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS / 2)
    try:
        interpreter = Interpreter(
            **{"model_path" if isinstance(path_or_content, Path) else "model_content": path_or_content}
        )
        interpreter.allocate_tensors()
        for details in interpreter.get_input_details():
            with contextlib.suppress(TypeError, ValueError):  # NumPy lacks some types
                interpreter.set_tensor(details["index"], np.ones(details["shape"], details["dtype"]))
        interpreter.invoke()
        for details in interpreter.get_output_details():
            interpreter.get_tensor(details["index"])
        print("ran")
    except (ValueError, RuntimeError, MemoryError, KeyboardInterrupt) as error:
        print(type(error).__name__, ascii(str(error)[-300:]))
    sys.stdout.flush()
    os._exit(0)


def corrupt(content, rng):
    """Cuts the file short, or overwrites bytes or words. It favours small words, which are seldom weights."""
    if rng.random() < 0.03:
        return content[: rng.integers(1, len(content))]
    damaged = np.frombuffer(content, np.uint8).copy()
    words = damaged[: len(damaged) // 4 * 4].view("<i4")
    for _ in range(rng.geometric(0.4)):
        candidates = rng.integers(0, len(words), 200)
        word = candidates[np.argmax((words[candidates] > 0) & (words[candidates] < 1 << 20))]
        if rng.random() < 0.4:
            damaged[4 * word + rng.integers(4)] = rng.integers(256)
        else:
            words[word] = rng.choice(
                [0, -1, 1, 2, 3, 9, 1 << 16, 2**31 - 1, -(2**31), words[word] ^ 1, words[word] // 2]
            )
    return damaged.tobytes()


def main(corruptions, *paths):
    paths, rng = [Path(path) for path in paths], np.random.default_rng(0)
    for number in range(int(corruptions) or len(paths)):
        path = paths[number % len(paths)]
        model = corrupt(path.read_bytes(), rng) if int(corruptions) else path
        if code := outcome(model):
            saved = f"{number}_{path.name}"
            if int(corruptions):
                Path(saved).write_bytes(model)
            print(f"DIED with {code}: {saved}")


if __name__ == "__main__":
    main(*sys.argv[1:])
