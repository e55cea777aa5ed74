"""Maps the platform table onto Bazel's constraints."""

def constraints(platform):
    """Returns the constraint values of a row of PLATFORMS."""

    # @platforms has no ARMv6 application processor; plain "arm" is the 32-bit one that is not ARMv7.
    cpu = "arm" if platform.cpu == "armv6" else platform.cpu
    libc = ["//toolchains:" + platform.libc] if platform.libc else []
    return ["@platforms//os:" + platform.os, "@platforms//cpu:" + cpu] + libc
