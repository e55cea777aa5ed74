"""Where answers come from, and what happens to bad ones."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pexpect
import pytest

from tests.support.checkout import Checkout, user_environment, write_model, write_script
from tools.configure import command_line
from tools.configure.answers import resolve
from tools.configure.cache import cache_root
from tools.configure.setting import Answer, Setting, parse_boolean
from tools.configure.settings import SETTINGS
from tools.platforms import INSTRUCTION_SETS, PLATFORMS, host_platform

PROMPT = r"\]: $"
HOST_SET = INSTRUCTION_SETS[PLATFORMS[host_platform()].cpu][1].name


@pytest.fixture
def unusual(tmp_path):
    """An answer other than the default to every question that can have one on any machine."""
    answers = {
        "models": str(write_model(tmp_path / "my models" / "add.tflite", "ADD")),
        "ops": "MUL:int32",
        "platform": host_platform(),
        "python": sys.executable,
        "python_version": "3.13",
        "isa": HOST_SET,
        "compiler": "zig",
        "opt_flags": "-DANSWER=42",
        "remote_cache": "http://127.0.0.1:1/cache",
    }
    return answers | {setting.name: "" for setting in SETTINGS if setting.name not in answers}


def as_flags(answers):
    return [word for setting in SETTINGS if answers[setting.name] for word in (setting.flag, answers[setting.name])]


def on_terminal(checkout, *arguments):
    return pexpect.spawn(
        "./configure", list(arguments), cwd=checkout.root, env=user_environment(), encoding="utf-8", timeout=120
    )


def finish(terminal):
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert "Traceback" not in terminal.before
    return terminal.exitstatus


def type_answers(checkout, answers, *arguments):
    """Types the answer to each question that is asked, and Enter for the rest."""
    terminal = on_terminal(checkout, *arguments)
    while terminal.expect([PROMPT, "Wrote "]) == 0:
        (name,) = [setting.name for setting in SETTINGS if setting.question in terminal.before]
        terminal.sendline(answers.get(name, ""))
    assert finish(terminal) == 0
    return checkout.rc.read_bytes()


@pytest.mark.parametrize("redirection", ["{} </dev/null", "{} <&-", "yes '' | {}", "{}"])
def test_without_a_terminal_it_takes_and_prints_the_defaults(checkout, redirection):
    expected = checkout.configure("--yes").stdout, checkout.rc.read_bytes()
    checkout.rc.unlink()
    silent, kept_open = os.pipe()
    try:
        command = redirection.format("./configure")
        printed = subprocess.check_output(
            command, shell=True, cwd=checkout.root, env=user_environment(), stdin=silent, text=True, timeout=120
        )
    finally:
        os.close(silent)
        os.close(kept_open)
    assert (printed, checkout.rc.read_bytes()) == expected
    assert host_platform() in printed and "tools/bazel build //:wheel" in printed


def test_flags_variables_and_typing_give_the_same_file(checkout, unusual):
    checkout.configure("--yes", *as_flags(unusual))
    by_flags = checkout.rc.read_bytes()
    variables = {setting.variables[0]: unusual[setting.name] for setting in SETTINGS}
    checkout.configure("--yes", "--reset", env=user_environment(**variables))
    assert checkout.rc.read_bytes() == by_flags
    assert type_answers(checkout, unusual, "--reset") == by_flags


def test_variables_from_a_file_with_windows_line_ends_give_the_same_file(checkout, unusual):
    variables = {setting.variables[0]: unusual[setting.name] for setting in SETTINGS}
    variables |= {"TAILOR_CACHE": cache_root(), "TAILOR_COMPILER": "", "CLANG_CUDA_COMPILER_PATH": ""}
    printed = [
        checkout.configure("--dry-run", env=user_environment(**{k: f"{v}{end}" for k, v in variables.items()})).stdout
        for end in ["", " \r"]
    ]
    assert printed[0] == printed[1]


@pytest.mark.parametrize(
    ("name", "clean", "forms"),
    [
        ("ops", "all", ["ALL,", '"all"', "ADD all"]),
        ("platform", "linux_x86_64", ["Linux x86-64", "'linux_x86_64'"]),
        ("python", sys.executable, [f"'{sys.executable}' "]),
        ("python_version", "3.12", ["3.12.4", "Python 3.12.4", "python3.12", "cp312", "3,12", '"3.12"']),
        ("isa", HOST_SET, [f'["{HOST_SET.upper()}"]']),
        ("graph", "yes", ['"True"']),
    ],
)
def test_an_answer_is_read_as_people_type_or_paste_it(name, clean, forms):
    assert {resolve({name: form}, {}, {}, False)[1][name] for form in forms} == {clean}


@pytest.mark.parametrize("off", ["no", "0", "False"])
def test_turning_tensorrt_off_in_any_spelling_leaves_cuda_off(off):
    """pip's -C passes on what the user wrote."""
    assert resolve({"tensorrt": off}, {}, {}, False)[0]["cuda"].text == "no"


def test_a_flag_beats_a_variable_which_beats_the_remembered_answer(checkout):
    checkout.configure("--ops", "ADD:int32")
    assert "MUL:int32" in checkout.configure(env=user_environment(TAILOR_OPS="MUL:int32")).stdout
    printed = checkout.configure("--ops", "SUB:int32", env=user_environment(TAILOR_OPS="nonsense")).stdout
    assert "SUB:int32" in printed and "MUL" not in printed


def test_help_lists_every_flag_and_variable(checkout):
    printed = checkout.configure("--help").stdout
    assert all(name in printed for setting in SETTINGS for name in [setting.flag, *setting.variables])
    assert not checkout.rc.exists()


def test_enter_keeps_the_earlier_answers_and_reset_forgets_them(checkout, unusual):
    checkout.configure("--yes")
    factory = checkout.rc.read_bytes()
    checkout.configure("--yes", *as_flags(unusual))
    chosen = checkout.rc.read_bytes()
    assert chosen != factory
    assert type_answers(checkout, {}) == chosen
    assert type_answers(checkout, {}, "--reset") == factory


def test_no_forms_take_back_remembered_answers(checkout, unusual):
    checkout.configure(*as_flags(unusual))
    printed = checkout.configure("--no-models", "--no-ops", "--no-opt-flags", "--no-remote-cache").stdout
    assert "all " in printed and not any(word in checkout.rc.read_text() for word in ["add.tflite", "ANSWER", "http"])


def test_a_new_platform_or_python_voids_the_answers_that_depended_on_the_old(checkout):
    checkout.configure("--isa", HOST_SET, "--python-version", "3.13")
    printed = checkout.configure("--platform", "linux_riscv64", "--python", sys.executable, "--dry-run").stdout
    assert HOST_SET not in printed and '"python_version"' not in printed


def test_models_given_after_all_ops_are_not_ignored(checkout, tmp_path):
    checkout.configure("--ops", "all")
    printed = checkout.configure("--models", write_model(tmp_path / "add.tflite", "ADD")).stdout
    assert "ADD:float32" in printed


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--models", "/no/such.tflite", "no file or folder"),
        ("--ops", "ADD:float33", "Did you mean float32?"),
        ("--platform", "linux_arch64", "Did you mean linux_aarch64?"),
        ("--python", "/no/python", "no such program"),
        ("--python", "/bin/true", "not a Python"),
        ("--python-version", "3.9", "from 3.10 on"),
        ("--isa", "mmx", "has no set 'mmx'"),
        ("--compiler", "/bin/true", "not a C++ compiler"),
        ("--opt-flags", "-ffast-math", "change the results"),
        ("--opt-flags", "-ffp-model=precise", "change the results"),
        ("--opt-flags", "-mavx2", "--isa"),
        ("--opt-flags", "-fno-such-flag", "no-such-flag"),
        ("--remote-cache", "cache.example:8080", "begins with http://"),
    ],
)
def test_a_bad_flag_ends_the_run_with_one_message(checkout, flag, value, cause):
    checkout.configure("--ops", "ADD")
    message = checkout.refuses(flag, value)
    assert message.startswith(f"error: {flag} {value}: ") and cause in message


def test_a_bad_variable_is_fatal_even_on_a_terminal(checkout):
    terminal = pexpect.spawn(
        "./configure", ["--no-models", "--no-ops", "--platform", host_platform()],
        cwd=checkout.root, env=user_environment(PYTHON_BIN_PATH="/no/python"), encoding="utf-8", timeout=120,
    )  # fmt: skip
    assert finish(terminal) == 1
    assert "PYTHON_BIN_PATH=/no/python" in terminal.before and not checkout.rc.exists()


def test_a_misspelt_flag_gets_a_suggestion(checkout):
    assert "Did you mean --models?" in checkout.refuses("--model", "x.tflite")


def test_a_remembered_answer_that_has_gone_bad_is_not_replaced(checkout, tmp_path):
    model = write_model(tmp_path / "add.tflite", "ADD")
    checkout.configure("--models", model)
    model.unlink()
    assert f"remembered answer --models {model}" in checkout.refuses("--yes")


def test_a_prompt_explains_a_refusal_and_asks_again(checkout):
    terminal = on_terminal(checkout, "--no-models")
    terminal.expect_exact("[none]: ")
    terminal.sendline("ADDD")
    terminal.expect_exact("Did you mean ADD?")
    terminal.expect_exact("[none]: ")
    terminal.sendline(" add : INT32 ")
    while terminal.expect([PROMPT, "Wrote "]) == 0:
        terminal.sendline("")
    assert "ADD:int32" in terminal.before and finish(terminal) == 0


def ten_bad_answers(terminal):
    terminal.sendline("nothing.tflite")
    for _ in range(9):
        terminal.expect(PROMPT)
        terminal.sendline("nothing.tflite")


@pytest.mark.parametrize(
    "stop",
    [ten_bad_answers, pexpect.spawn.sendintr, pexpect.spawn.sendeof, lambda terminal: terminal.kill(signal.SIGTERM)],
    ids=["ten bad answers", "ctrl-c", "ctrl-d", "kill"],
)
def test_an_abandoned_run_leaves_the_earlier_configuration(checkout, stop):
    checkout.configure("--ops", "ADD")
    before = checkout.rc.read_bytes()
    terminal = on_terminal(checkout, "--reset")
    terminal.expect(PROMPT)
    time.sleep(0.5)  # Python misses a signal that comes between printing a prompt and starting to read
    stop(terminal)
    assert finish(terminal) not in (0, None)
    assert checkout.rc.read_bytes() == before


def test_a_failed_download_leaves_the_earlier_configuration(checkout, tmp_path):
    checkout.configure("--ops", "ADD")
    write_script(tmp_path / "bin" / "micromamba", "echo the registry is away; exit 1")
    variables = user_environment(TAILOR_CACHE=tmp_path / "cache", PIP_NO_INDEX=1)
    message = checkout.refuses("--reset", env=variables | {"PATH": f"{tmp_path / 'bin'}:{variables['PATH']}"})
    assert "could not install" in message and not list((tmp_path / "cache").glob("packages/*/.installed"))


def test_a_folder_that_bazel_cannot_run_from_is_refused_before_any_download(checkout, tmp_path):
    for folder in [tmp_path / "josé", tmp_path / "my cache", tmp_path / "two\nlines"]:
        assert "set TAILOR_CACHE" in checkout.refuses(env=user_environment(TAILOR_CACHE=folder))
        assert not folder.exists()
    assert "move the checkout" in Checkout(tmp_path / "é").refuses()


def test_a_dry_run_shows_the_file_and_changes_nothing(checkout):
    shown = checkout.configure("--dry-run", "--build", "--ops", "ADD").stdout
    assert not checkout.rc.exists() and not (checkout.root / "dist").exists()
    checkout.configure("--ops", "ADD")
    assert shown.endswith(checkout.rc.read_text())


@pytest.mark.parametrize("spelling", ["1", "t", "True", " y ", "YES"])
def test_asking_for_what_we_lack_is_an_error(checkout, spelling):
    assert "ROCm" in checkout.refuses(env=user_environment(TF_NEED_ROCM=spelling))


def test_turning_off_what_we_lack_is_fine(checkout):
    off = {"TF_NEED_ROCM": "0", "TF_NEED_MPI": "No", "TF_NEED_OPENCL": "f", "TF_CONFIGURE_IOS": ""}
    checkout.configure(env=user_environment(**off, TF_DOWNLOAD_CLANG="0"))
    assert "TF_NEED_ROCM=off" in checkout.refuses(env=user_environment(TF_NEED_ROCM="off"))


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")
@pytest.mark.parametrize(
    ("variables", "compiler"),
    [
        ({"TF_NEED_CLANG": "0"}, "gcc"),
        ({"TF_NEED_CLANG": "no", "GCC_HOST_COMPILER_PATH": "g++", "CLANG_COMPILER_PATH": "/no/clang"}, "g++"),
        ({"TF_NEED_CLANG": "1", "GCC_HOST_COMPILER_PATH": "g++"}, "zig"),
        ({"CLANG_COMPILER_PATH": "c++", "GCC_HOST_COMPILER_PATH": "g++"}, "c++"),
    ],
)
def test_tensorflows_compiler_variables_are_honoured(checkout, variables, compiler):
    checkout.configure(env=user_environment(**variables))
    assert f'"compiler": "{compiler if compiler == "zig" else shutil.which(compiler)}"' in checkout.rc.read_text()


def test_march_native_cannot_reach_code_that_no_check_guards(checkout):
    result = checkout.configure(env=user_environment(CC_OPT_FLAGS="-march=native -Wno-sign-compare"))
    assert "--isa native" in result.stderr
    assert "opt_flag=-Wno-sign-compare" in checkout.rc.read_text() and "opt_flag=-march" not in checkout.rc.read_text()


def test_a_compiler_for_another_platform_is_refused(checkout):
    assert "not for linux_riscv64" in checkout.refuses("--compiler", "c++", "--platform", "linux_riscv64")


def test_the_summary_hides_a_password(checkout):
    assert "secret" not in checkout.configure("--remote-cache", "https://team:secret@127.0.0.1:1/cache").stdout


@pytest.mark.parametrize(("stored", "cause"), [("{", "damaged"), (json.dumps({"version": 99}), "later release")])
def test_unreadable_remembered_answers_are_reported(checkout, stored, cause):
    checkout.rc.write_text(f"# answers: {stored}\n")
    assert cause in checkout.refuses("--yes")
    checkout.configure("--reset")


def test_answers_saved_by_the_first_release_are_read(checkout):
    checkout.rc.write_text('# answers: {"version": 1, "answers": {"ops": "ADD:int32"}}\n# bazel: /old/bazel\n')
    assert "ADD:int32" in checkout.configure().stdout


def test_a_switch_and_a_question_that_depends_on_it_are_two_declarations(monkeypatch):
    def parse_switch(text, _):
        return Answer("yes" if parse_boolean(text) else "no")

    settings = [
        Setting("gpu", None, ["NEED_GPU"], "GPU?", "", parse_switch, default=lambda _: "no"),
        Setting(
            "gpu_path", "DIR", ["GPU_PATH"], "Where?", "", lambda text, _: Answer(text),
            is_relevant=lambda answers: answers["gpu"].text == "yes",
        ),
    ]  # fmt: skip
    monkeypatch.setattr("builtins.input", lambda _: "/opt/gpu")
    for flag, remembered in [("--gpu", {"gpu": "yes", "gpu_path": "/opt/gpu"}), ("--no-gpu", {"gpu": "no"})]:
        flags = command_line.parse([flag], settings)[1]
        assert resolve(flags, {"NEED_GPU": "T"}, {}, True, settings)[1] == remembered


def test_killing_a_build_lets_bazel_cancel_it(checkout, tmp_path):
    body = f"""[ "$1" = --version ] && exec echo bazel 7.7.1
        trap 'echo > {tmp_path}/cancelled; exit 8' TERM; echo building; while :; do sleep 0.1; done"""
    variables = user_environment()
    variables["PATH"] = f"{write_script(tmp_path / 'bazel', body).parent}:{variables['PATH']}"
    terminal = pexpect.spawn(
        "./configure --yes --build", cwd=checkout.root, env=variables, encoding="utf-8", timeout=120
    )
    terminal.expect("building")
    time.sleep(0.5)  # the child may print before configure has even learnt that it started
    terminal.kill(signal.SIGTERM)
    assert finish(terminal) == 130
    assert (tmp_path / "cancelled").exists() and not checkout.rc.exists()
