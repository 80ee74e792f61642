"""The exceptions that the native module raises."""


class Utf8Error(UnicodeDecodeError):
    """The bytes from `start` to `end` are not UTF-8, or a profile refuses them.

    `object` is empty for a stream, and for a buffer of 1 MiB or more that is not `bytes`.
    """

    __module__ = "utf8scan"

    kind: str
    """As the command names it, such as "missing-continuation" or "profile"."""


class Refused(ValueError):
    """`convert` might have lost or garbled text."""

    __module__ = "utf8scan"

    cause: str
    """As the command names it, such as "ambiguous" or "undecodable"."""
    line: int | None
    """From 1, unless the cause is the text as a whole."""
    offset: int | None
    """In bytes, likewise."""
    readings: list[tuple[str, str]]
    """The encodings in question, each with a few words as it reads them."""
