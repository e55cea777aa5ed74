"""Small files whose ops would take far more time or memory than their tensors need. All under caps."""

import numpy as np

from tests.support import Model, Quant, T, single
from tests.support.builder import serialize

LONGEST = 2**31 - 1


def test_lists_are_counted_before_they_are_read(survive):
    """Each list would take 2.4 GB as int64."""
    image, volume, one = T("float32", [1, 2, 2, 1]), T("float32", [1] * 5), T("float32")
    models = []
    for op, inputs, position in [
        ("ARG_MAX", [image], 1),
        ("CONV_3D_TRANSPOSE", [volume, volume], 0),
        ("CUMSUM", [image], 1),
        ("NON_MAX_SUPPRESSION_V4", [T("float32", [1, 4]), T("float32", [1]), one, one], 2),
        ("REDUCE_WINDOW", [image, one, [1] * 4, [1] * 4], 2),
        ("RESIZE_BILINEAR", [image], 1),
        ("REVERSE_V2", [image], 1),
        ("RFFT2D", [image], 1),
        ("SUM", [image], 1),
        ("TRANSPOSE_CONV", [image, image], 0),
        ("UNSORTED_SEGMENT_SUM", [image, [0]], 2),
    ]:
        model = Model()
        inputs.insert(position, model.op("BROADCAST_TO", [np.int8([0]), [300_000_000]]))
        model.op(op, inputs, [T("int32"), T("int32")] if "SUPPRESSION" in op else T("float32"))
        models.append(model)
    for outcome in survive(*models):
        assert ", but is int8[300000000]" in outcome or "it names more than" in outcome


def test_tables_count_towards_the_memory_limit(survive):
    byte, resizes, products = T("int8", quant=(1.0, 0)), Model(), Model()
    for _ in range(30):
        resizes.op("RESIZE_BILINEAR", [byte.like([1, 1, 1, 1]), [10_000_000, 1]])
        products.op("BATCH_MATMUL", [byte.like([3000, 1, 1, 1]), byte.like([3000, 1, 1])])
    weights = T.constant(np.ones([2, 1, 1, 1], np.int8), Quant([1.0, 2.0]))
    strides = {"stride_h": 15_000, "stride_w": 15_000, "padding": "VALID"}
    phases = single("TRANSPOSE_CONV", [[1, 1, 1, 2], weights, byte.like([1, 1, 1, 1])], byte.like(), **strides)
    for outcome in survive(resizes, products, phases):
        assert "than the machine's memory" in outcome


def test_a_window_whose_tables_do_not_fit_is_an_error(survive):
    """The weights are within the cap on memory, and a table with an entry for each tap is past that on addresses."""
    one = (1.0, 0)
    models = [
        single(op, [T(dtype, [1, 2, 2, 1], one), T("int8", [1, *window, 1], one), None], stride_h=2, stride_w=2)
        for op, dtype, window in [
            ("CONV_2D", "int8", [250_000_000, 2]),
            ("DEPTHWISE_CONV_2D", "int16", [1, 400_000_000]),
        ]
    ]
    for outcome in survive(*models):
        assert "memory" in outcome


def test_empty_tensors_with_long_axes(survive):
    options = {"num_classes": LONGEST, "max_detections": 1, "max_classes_per_detection": 1, "nms_iou_threshold": 0.5}
    detection = single(
        "TFLite_Detection_PostProcess",
        [T("float32", shape) for shape in ([1, 0, 4], [1, 0, LONGEST], [0, 4])],
        [T("float32") for _ in range(4)],
        custom_options=options | {"use_regular_nms": True},
    )
    scatters = Model()
    for _ in range(20):
        scatters.op("SPARSE_TO_DENSE", [T("int32", [LONGEST, 0]), [], T("float32"), 0.0], T("float32"))
    hashes = single("LSH_PROJECTION", [T("float32", [8, 32]), T("int32", [LONGEST, 0])], T("int32"), type="DENSE")
    *others, refusal = survive(detection, scatters, hashes)
    assert others == ["ran", "ran"] and "no items" in refusal


def test_work_follows_the_size_of_the_tensors(survive):
    row = T("float32", [1, 1, 1, 2_000_000])
    window = single("LOCAL_RESPONSE_NORMALIZATION", [row], radius=1_000_000, bias=1.0, alpha=1.0, beta=0.5)
    # In libc++'s hash table, these keys would all share a bucket.
    collisions = Model()
    keys = collisions.op("RANGE", [np.int64(0), np.int64(800_000 * 823_117), np.int64(823_117)])
    collisions.op("UNIQUE", [keys], [keys.like(), T("int32")], idx_out_type="INT32")
    assert survive(window, collisions) == ["ran", "ran"]


def test_tensors_that_share_a_string_table(survive):
    count = 2_000_000
    file = single("SHAPE", [T.of(np.array([b""]))], T("int32")).to_schema()
    tensors = file.subgraphs[0].tensors
    tensors[0].shape = [count]
    file.buffers[tensors[0].buffer].data = np.int32([count, *[4 * (count + 2)] * (count + 1)]).view(np.uint8)
    few = serialize(file)
    tensors += [tensors[0]] * 200
    accepted, refusal = survive(few, serialize(file))
    assert accepted == "ran" and "shared strings" in refusal
