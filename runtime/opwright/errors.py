"""Everything that Opwright raises for a user's mistake."""

from collections.abc import Iterable


class OpwrightError(Exception):
    """The base of all of Opwright's errors."""


class ArgumentError(OpwrightError, ValueError):
    """An input, attr, feed or name has a value that is not allowed."""


class DTypeError(OpwrightError, TypeError):
    """A value is of the wrong dtype, or of a Python type that cannot stand there."""


class ShapeError(OpwrightError, ValueError):
    """Shapes do not fit the op or each other."""


class NotFoundError(OpwrightError, LookupError):
    """Nothing has the name that was asked for."""


class KernelError(OpwrightError):
    """An op's Python implementation failed, or broke the op's definition."""


class MissingKernelError(KernelError):
    """An op that has to run has no kernel."""


class GradientError(OpwrightError):
    """A gradient cannot be built."""


class RegistrationError(OpwrightError):
    """An op set, kernel or rule cannot be loaded or registered."""


def attributed(error: Exception, subject: str, trailer: str = "") -> OpwrightError:
    """Restate `error` as a failure of `subject`, keeping its class if it is one of ours."""
    if isinstance(error, OpwrightError):
        # Without `__init__`, as an author's subclass may take other arguments.
        restated = type(error).__new__(type(error), f"{subject}: {error}{trailer}")
        vars(restated).update(vars(error))
        return restated
    return KernelError(f"{subject}: {type(error).__name__}: {error}{trailer}")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, with a space before it; empty if none is close."""
    import difflib

    by_lower_case = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[close[0]]}"?' if close else ""
