"""The other ways to a wheel: pip, another Python or compiler, bazelisk, a remote cache, and no network."""

import re
import shutil
import socket
import subprocess
import sys

import pytest

from tests.support.checkout import EXAMPLE, Checkout, run, user_environment
from tools.configure import cache
from tools.starlark import load_bzl

pytestmark = pytest.mark.slow

MODELS = f"--config-settings=models={EXAMPLE}"
NGINX = """
user root; daemon off; pid pid; error_log stderr; events {{}}
http {{
  access_log off; client_body_temp_path body; client_max_body_size 0;
  server {{ listen 127.0.0.1:{port}; root store; dav_methods PUT; create_full_put_path on; }}
}}
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {' and '.join(programs)}")


def test_pip_installs_a_checkout_and_leaves_its_configuration_alone(checkout, run_example):
    checkout.configure("--ops", "ADD:int32")
    before = checkout.rc.read_bytes(), checkout.build_wheel().read_bytes()
    assert "triangle" in run_example(".", MODELS, cwd=checkout.root)
    assert (checkout.rc.read_bytes(), next(checkout.root.glob("bazel-bin/wheel/*")).read_bytes()) == before


def test_pip_builds_a_wheel_from_the_sdist(checkout, run_example, tmp_path):
    run([sys.executable, "-m", "build", "--sdist", "--outdir", tmp_path, checkout.root])
    run([sys.executable, "-m", "pip", "wheel", "--no-deps", MODELS, *tmp_path.glob("*.tar.gz")], cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size <= 300_000 and "triangle" in run_example(wheel)


def test_pip_installs_from_git_with_a_model_path_relative_to_the_user(run_example, tmp_path):
    source = Checkout(tmp_path / "source").root
    for command in ["init", "add .", "-c user.name=test -c user.email=test@example.com commit -m all"]:
        run(["git", *command.split()], cwd=source)
    shutil.copy(EXAMPLE, tmp_path / "mine.tflite")
    variables = user_environment(PWD=tmp_path)
    assert "triangle" in run_example(f"git+file://{source}", "-C", "models=mine.tflite", cwd=tmp_path, env=variables)


def test_pip_reports_a_bad_setting(checkout):
    result = run([sys.executable, "-m", "pip", "wheel", "--no-deps", ".", "-C", "op=ADD"], False, cwd=checkout.root)
    assert result.returncode and "-C op is not a setting" in result.stdout + result.stderr


def test_the_wheel_is_for_the_chosen_python_whatever_runs_the_build(checkout, run_example, tmp_path):
    version = "3.10" if sys.version_info >= (3, 11) else "3.12"
    base = cache.install(load_bzl("third_party/pin.bzl").conda("python", version)) / "bin" / "python"
    run([base, "-m", "venv", "--without-pip", tmp_path / "venv"])
    checkout.configure("--models", EXAMPLE, env=user_environment(PYTHON_BIN_PATH=tmp_path / "venv/bin/python"))
    wheel = checkout.build_wheel()
    assert f"-cp{version.replace('.', '')}-" in wheel.name and "triangle" in run_example(wheel, python=base)


@needs("g++")
def test_the_op_tests_pass_on_a_gcc_build(checkout, tmp_path):
    checkout.configure("--compiler", "gcc")
    wheel = checkout.build_wheel()
    assert "manylinux" not in wheel.name
    run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path, wheel])
    variables = user_environment(PYTHONPATH=tmp_path)
    location = run([sys.executable, "-c", "import tensorflow_lite; print(tensorflow_lite.__file__)"], env=variables)
    assert str(tmp_path) in location.stdout
    run([sys.executable, "-m", "pytest", "-q", "-m", "not slow", "tests/ops"], cwd=checkout.root, env=variables)


@needs("npm", "unshare")
def test_after_configure_bazel_and_the_real_bazelisk_need_no_network(tmp_path):
    run(["npm", "install", "--prefix", tmp_path, "@bazel/bazelisk@1.28.1"])
    programs = tmp_path / "node_modules" / ".bin"
    variables = user_environment(BAZELISK_HOME=tmp_path / "bazelisk")
    variables["PATH"] = f"{programs}:{variables['PATH']}"
    # In a network namespace of its own, without even loopback, and so without Bazel's server.
    offline = ["unshare", "--map-root-user", "--net"]
    with Checkout(tmp_path / "checkout") as checkout:
        checkout.uses_bazel = True
        run([*offline, "./configure", "--yes", "--models", EXAMPLE], cwd=checkout.root, env=variables)
        run([*offline, programs / "bazelisk", "--batch", "build", "//:wheel"], cwd=checkout.root, env=variables)
        assert len(list(checkout.root.glob("bazel-bin/wheel/*.whl"))) == 1
        run([*offline, "tools/bazel", "--batch", "build", "--nobuild", "//..."], cwd=checkout.root, env=variables)


@pytest.fixture
def remote_cache(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port))
    with subprocess.Popen(["nginx", "-p", tmp_path, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as server:
        yield f"http://127.0.0.1:{port}"
        server.terminate()


@needs("nginx")
def test_a_second_user_with_a_warm_remote_cache_compiles_nothing(tmp_path, remote_cache):
    # The second keeps the tools under another path, as a colleague on another machine would.
    (tmp_path / "elsewhere").symlink_to(cache.cache_root())
    tallies, wheels = [], []
    for user, tools in [("first", cache.cache_root()), ("second", tmp_path / "elsewhere")]:
        with Checkout(tmp_path / user) as checkout:
            (checkout.root / ".bazelrc.user").unlink(missing_ok=True)
            variables = user_environment(TAILOR_CACHE=tools)
            result = checkout.configure("--build", "--ops", "ADD:int32", "--remote-cache", remote_cache, env=variables)
            tallies.append(re.search(r"\d+ processes: .*", result.stderr)[0])
            wheels.append(next(checkout.root.glob("dist/*.whl")).read_bytes())
    assert "local" in tallies[0] and "remote cache hit" in tallies[1] and "local" not in tallies[1]
    assert wheels[0] == wheels[1]


def test_a_machine_with_only_python_gets_every_tool(tmp_path):
    """With an empty cache and no conda client, compiler or Java."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ["dirname", "sed"]:
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").symlink_to(sys._base_executable)
    variables = user_environment(TAILOR_CACHE=tmp_path / "cache", PATH=programs)
    variables.pop("JAVA_HOME", None)
    checkout = Checkout(tmp_path / "checkout")
    try:
        result = checkout.configure("--yes", "--build", "--models", EXAMPLE, env=variables)
    finally:
        checkout.bazel("shutdown", check=False)
    assert "py-rattler" in result.stderr and "shapes.tflite runs" in result.stderr
