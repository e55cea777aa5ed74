"""Attention that runs a few heads at a time."""

import pytest

from tests.support import Model, Quant, T, check
from tests.support.rewrites import rewritten


def attention(dtype, length, key_heads=3):
    def tensor(shape=(), scale=1 / 64, zero_point=3):
        return T(dtype, shape, Quant(scale, zero_point) if dtype == "int8" else None)

    model = Model()
    queries, keys, values = (tensor([2, heads, length, 12]) for heads in (3, key_heads, key_heads))
    scores = model.op("BATCH_MATMUL", [queries, keys], tensor(scale=1 / 8), adj_y=True)
    scores = model.op("ADD", [scores, tensor([2, 1, 1, length])])
    weights = model.op("SOFTMAX", [scores], tensor(scale=1 / 256, zero_point=-128), beta=0.5)
    model.op("TANH", [model.op("BATCH_MATMUL", [weights, values], tensor())], tensor(scale=1 / 128, zero_point=0))
    return model


@pytest.mark.parametrize(("dtype", "length"), [("float32", 211), ("int8", 421)])
def test_long_attention_is_one_step(dtype, length):
    assert rewritten(attention(dtype, length)) == ["BATCH_MATMUL+ADD+SOFTMAX+BATCH_MATMUL+TANH"]


def test_long_attention_agrees_with_litert():
    check(attention("float32", 211))


@pytest.mark.parametrize(("length", "key_heads"), [(20, 3), (211, 1)])
def test_short_attention_and_shared_keys_stay_apart(length, key_heads):
    assert len(rewritten(attention("float32", length, key_heads))) == 3
