"""Pairs an op family with the steps for one type, as a target that the op table can select."""

load("//tensorflow_lite:build_defs.bzl", "tailor_library")

def linear_op(name, function, family, factories):
    """Defines a lowering function that calls one of families.h.

    Args:
      name: the target's name.
      function: the lowering function's name.
      family: ":target Function".
      factories: the family function's arguments, each "target Function" in //tensorflow_lite/steps.
    """
    family_target, family_function = family.split(" ")
    tailor_library(
        name = name,
        srcs = ["entry.cc"],
        local_defines = [
            "TAILOR_ENTRY=" + function,
            "TAILOR_FAMILY=" + family_function,
            "TAILOR_FACTORIES=" + ",".join([factory.split(" ")[1] for factory in factories]),
        ],
        visibility = ["//tensorflow_lite/runtime:__pkg__"],
        deps = [":families", family_target] + ["//tensorflow_lite/steps:" + factory.split(" ")[0] for factory in factories],
    )
