"""tools/arm_loops, which guards the Arm kernels' inner loops."""

import pytest

from tests.support.checkout import run
from tools.arm.loops import Loop
from tools.starlark import ROOT


@pytest.mark.parametrize(
    ("instructions", "spills_and_reloads"),
    [
        (["ldr q0, [x1], #0x10", "str q2, [x2]"], (0, 0)),
        (["str q0, [sp, #0x20]", "ldp q0, q1, [sp]", "ldr q2, [sp, #0x40]"], (1, 2)),
        (["add r4, sp, #16", "vst1.64 {d0, d1}, [r4]"], (1, 0)),
        (["add r4, sp, #16", "mov r4, r0", "vst1.64 {d0, d1}, [r4]"], (0, 0)),
    ],
)
def test_the_stack_is_told_from_other_memory(instructions, spills_and_reloads):
    assert Loop("kernel", instructions).stack_traffic() == spills_and_reloads


@pytest.mark.slow
def test_no_inner_loop_spills_and_the_page_has_the_tables():
    tables = run([ROOT / "tools" / "arm_loops"]).stdout
    page = (ROOT / "docs" / "arm.md").read_text("utf-8")
    assert tables == page[page.index("### linux_") :], "run tools/arm_loops --update"
