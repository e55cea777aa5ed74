"""Names the shape in sample.npy, a grey 32 x 32 picture."""

from pathlib import Path

import numpy as np
from tensorflow_lite.interpreter import Interpreter

here = Path(__file__).parent
interpreter = Interpreter(model_path=here / "shapes.tflite")
interpreter.allocate_tensors()

interpreter.set_tensor(interpreter.get_input_details()[0]["index"], np.load(here / "sample.npy"))
interpreter.invoke()
scores = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

print(["circle", "square", "star", "triangle"][scores.argmax()])
