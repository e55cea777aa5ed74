"""Which Bazel configure settles on."""

import pytest

from tests.support.checkout import run, user_environment, write_script
from tools.configure import cache, find_bazel
from tools.starlark import ROOT


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on PATH."""
    cache.install(cache.pin("packaging"))
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("label", "version"),
    [("7.4.1-homebrew", "7.4.1"), ("7.4.1- (@non-git)", "7.4.1"), ("7.10.0", "7.10.0"), ("7.6.0rc2", "7.6.0rc2")],
)
def test_a_suitable_bazel_is_used_however_it_is_labelled(programs, label, version):
    stub = write_script(programs / "bazel", f"echo 'bazel {label}'")
    assert find_bazel.find_bazel() == (find_bazel.Bazel(stub, version), [])


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("8.0.0rc1", "is Bazel 8.0.0rc1"),
        ("9.0.0-pre.20250101.1", "is Bazel 9.0.0"),
        ("10.0.0", "is Bazel 10.0.0"),
        ("0.1.0", "is Bazel 0.1.0"),
        ("no_version", "does not say which version"),
    ],
)
def test_an_unsuitable_bazel_gives_way_to_the_pinned_one(programs, label, reason):
    write_script(programs / "bazel", f"echo 'bazel {label}'")
    chosen, (warning,) = find_bazel.find_bazel()
    assert chosen == find_bazel.pinned_bazel() and reason in warning


def test_bazelisk_is_asked_from_the_workspace(programs):
    body = "echo Downloading bazel 1.2.3 >&2; read version < .bazelversion; echo bazel $version"
    stub = write_script(programs / "bazelisk", body)
    assert find_bazel.find_bazel()[0] == find_bazel.Bazel(stub, cache.pin("bazel").version)


def test_a_probe_that_hangs_is_given_up(programs, monkeypatch):
    monkeypatch.setattr(find_bazel, "_PROBE_SECONDS", 0.2)
    write_script(programs / "bazelisk", "/bin/sleep 600 & wait")
    chosen, (warning,) = find_bazel.find_bazel()
    assert chosen == find_bazel.pinned_bazel() and "did not answer" in warning


def test_with_no_bazel_the_pinned_one_is_chosen(programs):
    assert find_bazel.find_bazel() == (find_bazel.pinned_bazel(), [])
    assert (ROOT / ".bazelversion").read_text().strip() == find_bazel.pinned_bazel().version


def test_bazeliskrc_names_the_pinned_bazel_only_while_that_is_in_use(checkout, tmp_path):
    variables = user_environment()
    variables["PATH"] = f"{tmp_path}:{variables['PATH']}"
    for name in ["bazel", "bazelisk"]:
        write_script(tmp_path / name, "echo bazel 0.1.0")
    assert "warning: " in checkout.configure(env=variables).stderr
    assert f"USE_BAZEL_VERSION={find_bazel.pinned_bazel().path}\n" in (checkout.root / ".bazeliskrc").read_text()
    assert checkout.configure(env=variables).stderr == ""

    write_script(tmp_path / "bazel", 'echo bazel 7.5.0 "$@"')
    checkout.configure("--reset", env=variables)
    assert not (checkout.root / ".bazeliskrc").exists()
    assert run([checkout.root / "tools" / "bazel", "a b"]).stdout == "bazel 7.5.0 a b\n"


def test_a_users_own_bazeliskrc_is_left_alone(checkout):
    (checkout.root / ".bazeliskrc").write_text("BAZELISK_HOME=/elsewhere\n")
    checkout.configure()
    assert (checkout.root / ".bazeliskrc").read_text() == "BAZELISK_HOME=/elsewhere\n"


def test_tools_bazel_says_when_the_checkout_is_not_configured(checkout):
    result = run([checkout.root / "tools" / "bazel", "build"], check=False)
    assert result.returncode and "Run ./configure" in result.stderr
