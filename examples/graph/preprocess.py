"""Puts resizing and normalisation in front of an image model, so that it takes 8-bit pictures of any size.

python examples/graph/preprocess.py model.tflite any_size.tflite MEAN STD
"""

import sys

from tensorflow_lite import graph as tg

source, target, mean, std = sys.argv[1:]
model = tg.Graph.load(source)
(original,) = model.inputs
assert original.shape is not None
height, width, channels = (size or 0 for size in original.shape[1:])

picture = tg.placeholder([1, None, None, channels], "uint8", name="pixels")
prepared = (tg.resize(tg.cast(picture, "float32"), [height, width]) - float(mean)) / float(std)
if original.quantization:
    prepared = tg.quantize(prepared, like=original)

model = model.replace({original: prepared})
model.save(target)
print(model)
