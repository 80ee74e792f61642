"""Fast UTF-8 validation of buffers, Arrow columns, archives, Parquet and object stores.

`utf8scan.spark` runs `check` on Spark, and `utf8scan.tasks` on any other scheduler.
"""

from ._errors import Refused, Utf8Error
from ._native import (
    VERSION,
    Candidate,
    Detection,
    Validator,
    convert,
    detect,
    invalid_rows,
    is_valid,
    repair,
    validate,
)

__version__ = VERSION
__all__ = [
    "Candidate",
    "Detection",
    "Record",
    "Refused",
    "Utf8Error",
    "Validator",
    "check",
    "convert",
    "detect",
    "invalid_rows",
    "is_valid",
    "repair",
    "validate",
]

# The rest is imported on first use: it would double the time that the command takes to start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._check import check
    from ._record import Record
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in ("spark", "tasks"):
            return import_module(f".{name}", __name__)
        if module := {"check": "._check", "Record": "._record"}.get(name):
            return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
