"""Cuts a classifier such as MobileNetV2 at its embedding: the features that its last layer reads.

python examples/graph/embedding.py mobilenet_v2.tflite embedder.tflite
"""

import sys

from tensorflow_lite import graph as tg


def embedder(model: tg.Graph) -> tg.Graph:
    # print(model.summary()) lists every tensor, and `extract` takes their names and indices too.
    classifier = [node for node in model.operations if node.op in ("FULLY_CONNECTED", "CONV_2D")][-1]
    features = tg.dequantize(classifier.inputs[0])
    return model.extract(outputs={"embedding": tg.reshape(features, [tg.shape(features)[0], -1])})


if __name__ == "__main__":
    source, target = sys.argv[1:]
    cut = embedder(tg.Graph.load(source))
    cut.save(target)
    print(cut)
