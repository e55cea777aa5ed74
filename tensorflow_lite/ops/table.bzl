"""Every op that a build can select. Each group's table is in its own folder."""

load("//tensorflow_lite/ops/image:table.bzl", "IMAGE_OPS")
load("//tensorflow_lite/ops/movement:table.bzl", "MOVEMENT_OPS")

OPS = IMAGE_OPS + MOVEMENT_OPS
