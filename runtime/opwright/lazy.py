"""Module attributes that are imported on first use."""

import importlib
import sys
from collections.abc import Callable, Mapping


def lazy_exports(
    module_name: str, sources: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The `__getattr__` and `__dir__` of a module that exports `sources`.

    A source is `"module:name"`, or `"module"` for the module itself.
    """
    namespace = vars(sys.modules[module_name])

    namespace["__all__"] = list(sources)

    def load(name: str) -> object:
        if name not in sources:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        source, _, member = sources[name].partition(":")
        module = importlib.import_module(source, namespace["__package__"])
        value = namespace[name] = getattr(module, member) if member else module
        return value

    return load, lambda: sorted({*namespace, *sources})
