#!/usr/bin/env python3
"""Makes labelled cases for detection from the translations and text files in public packages.

A source is a wheel or a folder. Each line of a set has the true encoding, a stratum, the bytes in
hex and the true text's UTF-8 in hex, separated by tabs. Every set comes in two parts that share no
message or file: tune on `tuning`, and look only at the totals of `held-out`.
"""

import argparse
import gettext
import io
import random
import subprocess
import sys
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

PARTS = ("tuning", "held-out")

WESTERN = "de fr es pt it sv da fi ca is"
CENTRAL = "pl cs sk hu hr sl"
# Each encoding and the languages that are written in it.
COMMON = {
    "utf-8": "de fr pl tr vi ru kk el he ar th hi hy ka ja ko zh_CN",
    "utf-16le": "fr ru ja zh_CN",
    "utf-16be": "de el ko zh_TW",
    "utf-32le": "fr ru ja",
    "utf-32be": "de ar zh_CN",
    "gbk": "zh_CN",
    "big5": "zh_TW",
    "shift_jis": "ja",
    "euc-jp": "ja",
    "iso-2022-jp": "ja",
    "euc-kr": "ko",
    "windows-874": "th",
    "windows-1250": f"{CENTRAL} ro",
    "windows-1251": "ru uk bg be sr mk",
    "windows-1252": f"{WESTERN} et ga sq",
    "windows-1253": "el",
    "windows-1254": "tr",
    "windows-1255": "he",
    "windows-1256": "ar fa",
    "windows-1257": "lt lv et",
    "windows-1258": "vi",
    "iso-8859-2": CENTRAL,
    "iso-8859-3": "eo mt tr",
    "iso-8859-4": "lt lv et",
    "iso-8859-5": "ru bg sr",
    "iso-8859-6": "ar",
    "iso-8859-7": "el",
    "iso-8859-10": "is lt lv da",
    "iso-8859-13": "lt lv",
    "iso-8859-15": "fr de fi et",
    "iso-8859-16": "ro pl hr sl",
    "koi8-r": "ru",
    "koi8-u": "uk",
    "ibm437": "de fr es it sv fi",
    "ibm850": WESTERN,
    "ibm852": f"{CENTRAL} ro",
    "ibm855": "ru bg sr mk",
    "ibm857": "tr",
    "ibm866": "ru bg",
    "macintosh": "de fr es pt it sv da fi ca",
    "x-mac-cyrillic": "ru uk bg",
}
# Encodings that few texts are in, or that are not considered at all.
RARE = {
    "cp037": "de fr",
    "cp720": "ar",
    "cp737": "el",
    "cp775": "lt lv et",
    "cp860": "pt",
    "cp861": "is",
    "cp862": "he",
    "cp863": "fr",
    "cp865": "da nb",
    "cp869": "el",
    "cp1125": "uk",
    "hp-roman8": "de fr es",
    "iso-8859-14": "cy ga",
    "iso2022-kr": "ko",
    "johab": "ko",
    "koi8-t": "tg",
    "kz1048": "kk",
    "ptcp154": "kk ky tg mn",
    "mac-croatian": "hr",
    "mac-greek": "el",
    "mac-iceland": "is",
    "mac-latin2": "pl cs sk hu lt lv et",
    "mac-romanian": "ro",
    "mac-turkish": "tr",
    "armscii-8": "hy",
    "euc-tw": "zh_TW",
    "georgian-ps": "ka",
    "mik": "bg",
    "tcvn": "vi",
    "viscii": "vi",
}
PYTHON_NAMES = {"windows-874": "cp874", "x-mac-cyrillic": "mac-cyrillic"}
# Python lacks these, or does not split off Vietnamese tones as the encoding needs.
BY_ICONV = {"armscii-8", "euc-tw", "georgian-ps", "mik", "tcvn", "viscii", "windows-1258"}
LOCALE_NAMES = {"zh_Hans": "zh_CN", "zh_Hant": "zh_TW", "pt_BR": "pt", "nb_NO": "nb"}

# Each stratum's least length in bytes, and its cases for each language of an encoding.
STRATA = {"words": (0, 40), "message": (0, 40), "paragraph": (300, 30), "document": (1024, 8)}

Encoder = Callable[[str], bytes]
Case = tuple[str, str, bytes, str]


def files(source: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    if source.is_dir():
        for path in sorted(source.rglob("*")):
            if path.is_file() and not path.is_symlink():
                yield PurePosixPath(path.relative_to(source).as_posix()), path.read_bytes()
    else:
        with zipfile.ZipFile(source) as wheel:
            for name in sorted(wheel.namelist()):
                yield PurePosixPath(name), wheel.read(name)


def part_of(key: object) -> str:
    return PARTS[zlib.crc32(str(key).encode()) % len(PARTS)]


def translations(catalogue: bytes) -> Iterable[tuple[object, str]]:
    """Each message's key and translation, or nothing if the catalogue's header is broken."""
    try:
        entries: dict[object, str] = vars(gettext.GNUTranslations(io.BytesIO(catalogue)))[
            "_catalog"
        ]
    except (OSError, ValueError, LookupError):
        return []
    return [(key, " ".join(text.split())) for key, text in entries.items() if key]


def non_ascii_text(data: bytes) -> str | None:
    try:
        return None if data.isascii() or b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None


def encoder(encoding: str, messages: list[str]) -> Encoder:
    """A function that encodes any of `messages`, and gives no bytes for one that it cannot."""
    if encoding not in BY_ICONV:

        def encode(text: str) -> bytes:
            try:
                return text.encode(PYTHON_NAMES.get(encoding, encoding))
            except UnicodeEncodeError:
                return b""

        return encode
    characters = sorted(set("".join(messages)))
    command = ["iconv", "-c", "-f", "utf-8", "-t", encoding]
    lines = "".join(f"{character}\n" for character in characters).encode()
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=False).stdout
    table = dict(zip(characters, output.split(b"\n")[:-1], strict=True)) | {"\n": b"\n"}
    return lambda text: b"".join(map(table.__getitem__, text)) if all(map(table.get, text)) else b""


def cut(stratum: str, messages: list[str], encode: Encoder, rng: random.Random) -> str:
    text = rng.choice(messages)
    if stratum == "words":
        words = text.split(" ")
        start = rng.randrange(len(words))
        return " ".join(words[start : start + rng.randint(1, 8)])
    while len(encode(text)) < STRATA[stratum][0]:
        text += "\n" + rng.choice(messages)
    return text


def cases(encodings: dict[str, str], texts: dict[str, set[str]], seed: int) -> Iterator[Case]:
    for encoding, languages in encodings.items():
        for language in languages.split():
            rng = random.Random(f"{seed} {encoding} {language}")
            messages = sorted(texts[language])
            messages = rng.sample(messages, min(len(messages), 3000))
            encode = encoder(encoding, messages)
            messages = [message for message in messages if encode(message)]
            if len(messages) < 50:
                continue
            for stratum, (_, count) in STRATA.items():
                cuts = (cut(stratum, messages, encode, rng) for _ in range(count * 20))
                fitting = (text for text in cuts if not text.isascii())
                for _, text in zip(range(count), fitting, strict=False):
                    yield encoding, stratum, encode(text), text


def write(path: Path, rows: Iterable[Case]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="ascii") as file:
        for encoding, stratum, data, text in rows:
            print(encoding, stratum, data.hex(), text.encode().hex(), sep="\t", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder for the sets")
    parser.add_argument("sources", type=Path, nargs="+", help="wheels and folders")
    parser.add_argument("--seed", type=int, default=0, help="picks other cases from the same text")
    arguments = parser.parse_args()

    texts: dict[str, dict[str, set[str]]] = {part: defaultdict(set) for part in PARTS}
    pages: dict[str, dict[bytes, str]] = {part: {} for part in PARTS}
    for source in arguments.sources:
        for path, data in files(source):
            if path.match("*/LC_MESSAGES/*.mo"):
                language = LOCALE_NAMES.get(path.parts[-3], path.parts[-3])
                for key, message in translations(data):
                    if message and message.isprintable():
                        texts[part_of(key)][language].add(message)
            elif len(data) < 1 << 16 and (text := non_ascii_text(data)):
                pages[part_of(path)][data] = text

    for part in PARTS:
        folder = arguments.output / part
        write(folder / "common.tsv", cases(COMMON, texts[part], arguments.seed))
        write(folder / "rare.tsv", cases(RARE, texts[part], arguments.seed))
        write(folder / "files.tsv", (("utf-8", "file", *page) for page in pages[part].items()))


if __name__ == "__main__":
    try:
        main()
    except (OSError, zipfile.BadZipFile) as error:
        sys.exit(f"make_sets: {error}")
