"""Finds each setting's answer: from a flag, a variable, the terminal, the last run or the default, in that order."""

from collections.abc import Sequence

from tools.configure.programs import report
from tools.configure.setting import NONE, Answer, Answers, Setting, Texts, as_boolean, boolean_variable
from tools.configure.settings import SETTINGS, UNSUPPORTED_VARIABLES
from tools.errors import UserError

MAX_ATTEMPTS = 10
_LONGEST_ECHO = 1000


def resolve(
    flags: Texts, variables: Texts, remembered: Texts, interactive: bool, settings: Sequence[Setting] = SETTINGS
) -> tuple[Answers, Texts]:
    """Returns the answers, and the texts to remember. A default is not remembered, so it follows the machine."""
    # An empty variable is an unset one, even from a file with Windows line ends.
    variables = {name: text.strip() for name, text in variables.items() if text.strip()}
    for name, feature in UNSUPPORTED_VARIABLES.items():
        if boolean_variable(variables, name):
            raise UserError(f"{name}={variables[name]} asks for {feature}, which this project does not support")

    answers: dict[str, Answer] = {}
    given: dict[str, str] = {}
    to_remember: dict[str, str] = {}
    for setting in settings:
        name = setting.name
        kept = name in remembered and not setting.is_outdated(remembered, given)
        fallback = remembered[name] if kept else setting.default(answers)
        if stated := _stated(setting, flags, variables):
            answer, is_new = _parse(setting, *stated, answers), True
        elif interactive and setting.is_relevant(answers):
            answer, is_new = _ask(setting, fallback, answers)
        else:
            source = f"the {'remembered answer' if kept else 'default'} {setting.flag} {fallback}"
            answer, is_new = _parse(setting, source, fallback, answers), False
        answers[name] = answer
        if is_new:
            given[name] = answer.text
        if is_new or kept:
            to_remember[name] = answer.text
    return answers, to_remember


def _stated(setting: Setting, flags: Texts, variables: Texts) -> tuple[str, str] | None:
    """Where an answer was stated outright, and its text."""
    if setting.name in flags:
        return f"{setting.flag} {flags[setting.name]}", flags[setting.name]
    if any(as_boolean(flags.get(name, "no")) is not False for name in setting.implied_by):
        return setting.flag, "yes"
    if setting.read_variables:
        found = setting.read_variables(variables)
    else:
        found = next(((name, variables[name]) for name in setting.variables if name in variables), None)
    return found and (f"{found[0]}={variables[found[0]]}", found[1])


def _parse(setting: Setting, source: str, text: str, answers: Answers) -> Answer:
    text = text.strip()
    if setting.optional and text.lower() in ("", NONE):
        text = NONE
    try:
        answer = setting.parse(text, answers)
        if not all(option.isprintable() for option in answer.options):
            raise UserError("Bazel's rc file cannot hold a line break, a control character or bytes that are not UTF-8")
    except UserError as error:
        echo = source if len(source) <= _LONGEST_ECHO else source[:_LONGEST_ECHO] + "..."
        raise UserError(f"{echo}: {error}") from None
    return answer


def _ask(setting: Setting, fallback: str, answers: Answers) -> tuple[Answer, bool]:
    """Returns the answer, and whether it was typed."""
    for _ in range(MAX_ATTEMPTS):
        try:
            typed = input(f"{setting.question} [{fallback}]: ").strip()
        except EOFError:
            raise UserError("the input ended before the questions did; --yes takes the defaults") from None
        try:
            return _parse(setting, typed or fallback, typed or fallback, answers), bool(typed)
        except UserError as error:
            report(f"  {error}")
    raise UserError(f"{setting.flag} has no valid answer after {MAX_ATTEMPTS} attempts")
