#!/usr/bin/env python3
"""Moves the lexicon and the vectors out of built-in models and into data/assets, where they all share one copy.

Usage: share_assets.py MODEL...

A table that is not there yet becomes the current one. The one before it stays, for the models that name it.
"""

import struct
import sys
from pathlib import Path

MAGIC = b"RECONCILE-MODEL\n"
VERSION = 2
ASSETS = Path(__file__).resolve().parents[2] / "data/assets"

Sections = dict[bytes, bytes]


def read_sections(path: Path) -> Sections:
    content = path.read_bytes()
    if not content.startswith(MAGIC + struct.pack("<I", VERSION)):
        sys.exit(f"{path}: not a model of format version {VERSION}; train it again")
    at, fields = len(MAGIC) + 8, []
    while at < len(content) - 8:
        (size,) = struct.unpack_from("<I", content, at)
        fields.append(content[at + 4 : at + 4 + size])
        at += 4 + size
    return dict(zip(fields[::2], fields[1::2], strict=True))


def write_sections(path: Path, sections: Sections) -> None:
    fields = (struct.pack("<I", len(field)) + field for section in sections.items() for field in section)
    body = MAGIC + struct.pack("<II", VERSION, len(sections)) + b"".join(fields)
    checksum = 0xCBF29CE484222325
    for byte in body:
        checksum = (checksum ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    path.with_suffix(".part").write_bytes(body + struct.pack("<Q", checksum))
    path.with_suffix(".part").replace(path)


def share(model: Path) -> None:
    sections = read_sections(model)
    for table in {b"lexicon", b"vectors"} & sections.keys():
        frame = sections.pop(table)
        # A frame ends in the checksum of its content.
        known = {path: read_sections(path)[table][-4:] for path in ASSETS.glob(f"{table.decode()}*.asset")}
        if frame[-4:] in known.values():
            continue
        current = ASSETS / f"{table.decode()}.asset"
        if current in known:
            current.rename(current.with_stem(f"{current.stem}-{known[current].hex()}"))
        write_sections(current, {table: frame})
    write_sections(model, sections)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[1:]:
        share(Path(name))
