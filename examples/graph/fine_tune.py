"""Gives an image classifier new classes, by training a new last layer on its embeddings.

python examples/graph/fine_tune.py model.tflite pictures.npz tuned.tflite

pictures.npz holds `images`, each as the model takes it, and `labels`, their classes' names.
"""

import sys

import numpy as np
from embedding import embedder  # type: ignore[import-not-found]

from tensorflow_lite import graph as tg

source, pictures, target = sys.argv[1:]
body = embedder(tg.Graph.load(source))
data = np.load(pictures)
names, labels = np.unique(data["labels"], return_inverse=True)

features = tg.concatenate([body(image[None]) for image in data["images"]])
centre = tg.mean(features, axis=0)
spread = tg.sqrt(tg.mean(tg.square(features - centre))) + 1e-6


def logits(head: list[tg.Tensor], embeddings: tg.Tensor) -> tg.Tensor:
    return tg.fully_connected((embeddings - centre) / spread, head[0], head[1])


@tg.function
def step(head: list[tg.Tensor], rate: float) -> tuple[list[tg.Tensor], tg.Tensor]:
    with tg.GradientTape(head) as tape:
        loss = tg.mean(tg.softmax_cross_entropy(logits(head, features), labels))
    return [value - rate * slope for value, slope in zip(head, tape.gradient(loss, head), strict=True)], loss


head = [tg.tensor(np.zeros((len(names), len(centre)))), tg.tensor(np.zeros(len(names)))]
for number in range(501):
    head, loss = step(head, 10 / len(centre))
    if number % 100 == 0:
        print(f"step {number}: loss {float(loss):.4f}")

tuned = body.extract(outputs={"probabilities": tg.softmax(logits(head, body.outputs[0]))})
tuned.files = {"labels.txt": "\n".join(map(str, names)).encode()}
tuned.save(target)
