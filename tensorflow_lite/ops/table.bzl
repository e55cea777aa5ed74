"""Every op that a build can select. Each group's table is in its own folder."""

load("//tensorflow_lite/ops/control:table.bzl", "CONTROL_OPS")
load("//tensorflow_lite/ops/image:table.bzl", "IMAGE_OPS")
load("//tensorflow_lite/ops/index:table.bzl", "INDEX_OPS")
load("//tensorflow_lite/ops/linear:table.bzl", "LINEAR_OPS")
load("//tensorflow_lite/ops/math:table.bzl", "MATH_OPS")
load("//tensorflow_lite/ops/movement:table.bzl", "MOVEMENT_OPS")
load("//tensorflow_lite/ops/ranking:table.bzl", "RANKING_OPS")
load("//tensorflow_lite/ops/recurrent:table.bzl", "RECURRENT_OPS")
load("//tensorflow_lite/ops/reduce:table.bzl", "REDUCE_OPS")
load("//tensorflow_lite/ops/signal:table.bzl", "SIGNAL_OPS")

OPS = CONTROL_OPS + IMAGE_OPS + INDEX_OPS + LINEAR_OPS + MATH_OPS + MOVEMENT_OPS + RANKING_OPS + RECURRENT_OPS + REDUCE_OPS + SIGNAL_OPS
