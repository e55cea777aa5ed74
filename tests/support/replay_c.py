"""Usage: replay_c.py FOLDER SET,... COMMAND...

Replays recorded cases through the C library, by way of a command that starts c_runner.c. Cases with strings, which the
C API cannot set, are left out; so are those with elements of under a byte, which it takes packed and Python does not.
"""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import replay
from ai_edge_litert import schema_py_generated as schema

PACKED_TYPES = (schema.TensorType.INT2, schema.TensorType.INT4, schema.TensorType.UINT4)


def counted(array):
    return np.int32(len(array)).tobytes() + array.tobytes()


class Runner:
    def __init__(self, command, isa):
        variables = os.environ | {"TFLITE_ISA": isa}
        self.start = lambda: subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables)
        self.process = self.start()

    def run(self, case, threads):
        request = [np.int32(threads).tobytes(), counted(np.frombuffer(case.model, np.uint8))]
        request.append(np.int32(len(case.feeds)).tobytes())
        history = []
        for feed, expected in zip(case.feeds, case.expected, strict=True):
            request += [counted(np.array(value.shape, np.int32)) for value in feed]
            request += [counted(np.frombuffer(value.tobytes(), np.uint8)) for value in feed]
            self.process.stdin.write(b"".join(request))
            self.process.stdin.flush()
            request = []
            assert self.read_number() == len(expected)
            history.append([self.read_output(like.dtype) for like in expected])
        return history

    def read_output(self, dtype):
        shape = [self.read_number() for _ in range(self.read_number())]
        return np.frombuffer(self.process.stdout.read(self.read_number()), dtype).reshape(shape)

    def read_number(self):
        data = self.process.stdout.read(4)
        if not data:
            status = self.process.wait()
            self.process = self.start()
            raise RuntimeError(f"the runner ended with status {status}")
        return int.from_bytes(data, "little", signed=True)


def is_replayable(path):
    case = replay.Case.load(path)
    has_strings = any(value.dtype.kind == "S" for value in [*case.feeds[0], *case.expected[0]])
    model = schema.Model.GetRootAs(case.model).Subgraphs(0)
    ends = [*map(model.Inputs, range(model.InputsLength())), *map(model.Outputs, range(model.OutputsLength()))]
    return not has_strings and not any(model.Tensors(end).Type() in PACKED_TYPES for end in ends)


def main(folder, sets, *command):
    runners = {isa: Runner(command, isa) for isa in sets.split(",")}
    paths = [path for path in sorted(Path(folder).glob("*.npz")) if is_replayable(path)]
    return replay.replay(paths, list(runners), lambda case, isa, threads: runners[isa].run(case, threads))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
