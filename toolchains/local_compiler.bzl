"""The repository that holds a user's own gcc or clang."""

load("//tools:repository.bzl", "execute", "wrapper_script")

def _local_compiler_impl(ctx):
    chosen = ctx.getenv("TAILOR_COMPILER")
    compiler = ctx.path(chosen) if chosen else ctx.which("c++")
    archiver = ctx.which("ar")
    if not compiler or not compiler.exists or not archiver:
        fail("This build needs {} and ar. Install them, or run ./configure --compiler PATH".format(chosen or "c++"))

    ctx.file("c++", wrapper_script(compiler), executable = True, legacy_utf8 = False)
    ctx.file("ar", wrapper_script(archiver), executable = True, legacy_utf8 = False)

    # A compiler that is upgraded in place changes VERSION, and so the key of every action.
    ctx.watch(compiler)
    ctx.file("VERSION", execute(ctx, ["./c++", "--version"]).stdout)
    ctx.file("BUILD", 'filegroup(name = "files", srcs = ["VERSION", "ar", "c++"], visibility = ["//visibility:public"])')

local_compiler_repository = repository_rule(implementation = _local_compiler_impl, configure = True)
