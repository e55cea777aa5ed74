import itertools

import numpy as np
import pytest

from tests.support import T, check, covers, random_quant, refused, single


@covers("TOPK_V2")
def test_top_k(rng, dtype):
    for length, k in [(1, 1), (7, 0), (7, 7), (33, 1), (100, 5), (3953, 100), (2000, 700), (900, 900)]:
        x = T(dtype, [*rng.integers(1, 4, rng.integers(0, 3)), length], random_quant(rng, dtype))
        index_type = str(rng.choice(["int32", "int16"]))
        check(single("TOPK_V2", [x, np.array(k, index_type)], [x.like(), T(index_type)]), exact=True)


def test_top_k_keeps_equal_values_in_order(rng):
    x = T("float32", [3, 1000], feed=rng.choice([-np.inf, -0.0, 0.0, 1], [3, 1000], p=[0.5, 0.24, 0.24, 0.02]))
    feeds = [[x.sample(rng), np.array(k, np.int32)] for k in (3, 30, 600)]
    check(single("TOPK_V2", [x, T("int32")], [x.like(), T("int32")]), feeds=feeds, exact=True)
    refused(single("TOPK_V2", [x, 1001], [x.like(), T("int32")]), "k is 1001")


@covers("NON_MAX_SUPPRESSION_V4", "NON_MAX_SUPPRESSION_V5")
def test_non_max_suppression(rng, op, dtype):
    soft = op.endswith("5")
    for count, limit, overlap in itertools.product((0, 1, 40, 300), (0, 5, 60), (0.0, 0.3, 1.0)):
        inputs = [T(dtype, [count, 4]), T(dtype, [count], within=(0, 1)), limit, overlap, rng.uniform(0, 0.6)]
        inputs += [float(rng.choice([0, 0.1, 0.5]))] * soft
        check(single(op, inputs, [T("int32"), *[T("float32")] * soft, T("int32")]))


def test_non_max_suppression_refuses_a_bad_threshold():
    inputs = [T("float32", [3, 4]), T("float32", [3]), 2, 1.5, 0.0]
    refused(single("NON_MAX_SUPPRESSION_V4", inputs, [T("int32"), T("int32")]), "between 0 and 1")


def detector(rng, dtype, anchors=200, classes=7, background=1, custom_options=None, **options):
    quant = (lambda scale, zero_point: (scale, zero_point)) if dtype == "uint8" else (lambda *_: None)
    # Distinct within a row, since LiteRT does not define the order of equal classes.
    levels = np.array([rng.permutation(256)[: classes + background] for _ in range(anchors)])[None]
    inputs = [
        T(dtype, [1, anchors, rng.choice([4, 6])], quant(0.02, 128)),
        T(dtype, levels.shape, quant(1 / 256, 0), feed=levels if dtype == "uint8" else levels / 256),
        T(dtype, [anchors, 4], quant(1 / 256, 0), within=(0.1, 1) if dtype == "float32" else None).filled(rng),
    ]
    defaults = {"num_classes": classes, "max_detections": 10, "max_classes_per_detection": 1, "nms_iou_threshold": 0.4}
    scales = {"y_scale": 10.0, "x_scale": 9.0, "h_scale": 5.0, "w_scale": 4.0, "nms_score_threshold": 0.5}
    outputs = [T("float32") for _ in range(4)]
    return single(
        "TFLite_Detection_PostProcess", inputs, outputs, custom_options=custom_options or defaults | scales | options
    )


@covers("TFLite_Detection_PostProcess")
@pytest.mark.parametrize("background", [0, 1])
def test_detection(rng, dtype, background):
    for options in [
        {},
        {"classes": 90},
        {"classes": 1, "max_detections": 3},
        {"max_classes_per_detection": 3},
        {"use_regular_nms": True},
        {"use_regular_nms": True, "detections_per_class": 2, "max_detections": 40},
        {"use_regular_nms": True, "nms_score_threshold": 254 / 256, "max_detections": 100},
    ]:
        check(detector(rng, dtype, background=background, **options), rtol=1e-6)


def test_detection_leaves_zeros_after_the_last_box(rng):
    model = detector(rng, "float32", nms_score_threshold=2.0)
    check(model, expected=lambda *_: [np.zeros(shape, np.float32) for shape in ([1, 10, 4], [1, 10], [1, 10], [1])])


def test_detection_refuses_bad_options(rng):
    refused(detector(rng, "float32", custom_options=b"\xff" * 9), "not a FlexBuffer map")
    refused(detector(rng, "float32", num_classes=3), "3 classes")
    refused(detector(rng, "float32", max_detections=-1), "max_detections cannot be -1")
    refused(detector(rng, "float32", y_scale="ten"), "y_scale is not a number")
