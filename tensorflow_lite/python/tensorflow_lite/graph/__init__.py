"""Builds, cuts, joins and differentiates models. Ops on values run at once; ops on placeholders make a graph."""

from tensorflow_lite.graph import _load  # noqa: F401
from tensorflow_lite.graph._control import Function as Function
from tensorflow_lite.graph._control import cond as cond
from tensorflow_lite.graph._control import function as function
from tensorflow_lite.graph._control import while_loop as while_loop
from tensorflow_lite.graph._gradients import GradientTape as GradientTape
from tensorflow_lite.graph._gradients import gradients as gradients
from tensorflow_lite.graph._gradients import register_gradient as register_gradient
from tensorflow_lite.graph._graph import Graph as Graph
from tensorflow_lite.graph._layers import *  # noqa: F403
from tensorflow_lite.graph._ops import *  # noqa: F403
from tensorflow_lite.graph._tensor import Operation as Operation
from tensorflow_lite.graph._tensor import Quantization as Quantization
from tensorflow_lite.graph._tensor import Tensor as Tensor
from tensorflow_lite.graph._tensor import cached_plans as cached_plans
from tensorflow_lite.graph._tensor import constant as constant
from tensorflow_lite.graph._tensor import op as op
from tensorflow_lite.graph._tensor import options as options
from tensorflow_lite.graph._tensor import placeholder as placeholder
from tensorflow_lite.graph._tensor import tensor as tensor
