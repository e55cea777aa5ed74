import itertools

import numpy as np

from tests.support import T, check, covers, refused, single


@covers("RFFT2D")
def test_rfft2d(rng, dtype):
    for lengths in [(1, 2), (1, 8), (1, 32), (1, 512), (1, 4096), (2, 4), (4, 64), (64, 16)]:
        for batch, change in (([], 0), ([3], -1), ([2, 20], 3)):
            x = T(dtype, [*batch, *(max(length + change, 1) for length in lengths)])
            check(single("RFFT2D", [x, lengths], T("complex64")), rtol=1e-6)


def test_rfft2d_of_one_column():
    model = single("RFFT2D", [T("float32", [2, 8, 3]), [8, 1]], T("complex64"))
    check(model, expected=lambda x: np.fft.rfft2(x, (8, 1)).astype(np.complex64))


def test_rfft2d_refuses_other_lengths():
    refused(single("RFFT2D", [T("float32", [1, 400]), [1, 400]], T("complex64")), "400 is not a power of two")


@covers("LSH_PROJECTION")
def test_lsh_projection(rng, dtype):
    # The hash has a form for each range of lengths.
    for width, kind in itertools.product((1, 4, 12, 13, 28, 29, 60, 61, 124, 125, 300), ("SPARSE", "DENSE")):
        items = T("uint8", [rng.integers(1, 6), width])
        weights = [T("float32", items.shape[:1])] * (width % 2)
        seeds = T(dtype, [rng.integers(2, 5), rng.integers(4, 20)])
        check(single("LSH_PROJECTION", [seeds, items, *weights], T("int32"), type=kind))


@covers("SKIP_GRAM")
def test_skip_gram(dtype):
    sentences = [b"the quick\tbrown  fox\njumps over it ", b"two words", b"one", b""]
    for size, skip, everything in itertools.product((1, 2, 3), (0, 2), (False, True)):
        model = single("SKIP_GRAM", [T(dtype, [1])], ngram_size=size, max_skip_size=skip, include_all_ngrams=everything)
        check(model, feeds=[[np.array([sentence])] for sentence in sentences])


def test_skip_gram_refuses_an_explosion():
    model = single("SKIP_GRAM", [T("string", [1], feed=[b"word " * 200])], ngram_size=100, max_skip_size=100)
    refused(model, "more than 64 MiB")
