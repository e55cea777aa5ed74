"""Read by Bazel and by ./configure, which starts zig's build of libc++ early and must ask for the same one."""

# zig takes the optimisation level of its C and C++ libraries from the link line.
ZIG_RUNTIME_FLAGS = ["-Os", "-fPIC"]
