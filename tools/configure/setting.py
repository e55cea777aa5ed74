"""How a setting is declared. Flags, help, questions, remembered answers and the rc file all come from this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tools.configure.cache import Pin
from tools.errors import UserError
from tools.words import split_words

# As an answer, turns off a setting that is optional; `--no-NAME` gives it too.
NONE = "none"

_BOOLEANS = dict.fromkeys(["1", "t", "true", "y", "yes"], True) | dict.fromkeys(["0", "f", "false", "n", "no"], False)


@dataclass(frozen=True)
class Answer:
    """A valid answer, and all that follows from it."""

    text: str  # in normal form, as it is remembered
    summary: str = ""  # its line in the closing summary, if it has one
    value: Any = None  # for later settings and for --build
    options: Sequence[str] = ()  # for `bazel build`
    packages: Sequence[Pin] = ()  # to install
    warnings: Sequence[str] = ()


Answers = Mapping[str, Answer]
Texts = Mapping[str, str]


@dataclass(frozen=True)
class Setting:
    name: str
    metavar: str | None  # None makes it a switch, answered yes or no; a trailing "..." takes several arguments
    variables: Sequence[str]  # the first that is set counts
    question: str
    help: str
    # Takes a text and the answers to the earlier settings. Raises UserError to refuse.
    parse: Callable[[str, Answers], Answer]
    default: Callable[[Answers], str] = lambda _: NONE
    optional: bool = False  # NONE is an answer
    # Whether the question is worth asking, given the earlier answers.
    is_relevant: Callable[[Answers], bool] = lambda _: True
    # Whether answers given in this run (the second argument) void the remembered one.
    is_outdated: Callable[[Texts, Texts], bool] = lambda _remembered, _given: False
    # For variables that mean something only together: returns the one to name in messages, and the answer.
    read_variables: Callable[[Texts], tuple[str, str] | None] | None = None
    # For a switch: the settings whose flags turn it on.
    implied_by: Sequence[str] = ()

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


def as_boolean(text: str) -> bool | None:
    """Reads TensorFlow's spellings. None for any other text."""
    return _BOOLEANS.get(" ".join(split_words(text.lower())))


def parse_boolean(text: str) -> bool:
    if (value := as_boolean(text)) is None:
        raise UserError(f"say one of {', '.join(_BOOLEANS)}")
    return value


def boolean_variable(variables: Texts, name: str) -> bool | None:
    """None if the variable is unset."""
    text = variables.get(name)
    try:
        return parse_boolean(text) if text else None
    except UserError as error:
        raise UserError(f"{name}={text}: {error}") from None
