"""Reads protobuf files, and says where a bad one goes wrong."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from google.protobuf import message as protobuf_message
from google.protobuf import text_encoding, text_format
from opwright_tf.protos import Message

from opwright_gen.importers.draft import ImportFailure

_HEREDOC_START = re.compile(r"^[^\"'#\n]*:[ \t]*(<<(\w+))[ \t]*\n", re.MULTILINE)
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_FIRST_FIELD_TAG = 0x0A


@dataclass(frozen=True)
class Source:
    """Where a message came from. `text` is empty unless that was a text file."""

    label: str
    text: str = ""

    def at(self, offset: int) -> str:
        line, column = self.text.count("\n", 0, offset), offset - self.text.rfind("\n", 0, offset)
        return f"{self.label}:{line + 1}:{column}"

    def of_op(self, index: int) -> str:
        """The position of the message's `index`th op."""
        starts = [
            op.start(1) for op in re.finditer(r"(?m)(?:^|})[ \t]*(op)\s*:?\s*[{<]", self.text)
        ]
        return self.at(starts[index]) if index < len(starts) else f"{self.label}: op {index + 1}"


def read_ops(path: Path, message_class: Message) -> tuple[Message, Source]:
    """Read a text or binary message whose first field is a list called `op`."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ImportFailure(f"{path}: {error.strerror}") from None
    if data[:1] == bytes([_FIRST_FIELD_TAG]) and _CONTROL_BYTE.search(data):
        return _parse_binary(path, data, message_class), Source(str(path))
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        valid = error.object[: error.start].decode()
        position = Source(str(path), valid).at(len(valid))
        raise ImportFailure(f"{position}: this is neither UTF-8 text nor binary ops.") from None
    source = Source(str(path), _without_heredocs(Source(str(path), text)))
    return _parse_text(source, message_class), source


def _without_heredocs(source: Source) -> str:
    """Rewrite TensorFlow's `<<END` blocks as quoted strings, keeping every line's number."""
    text, pieces, done = source.text, [], 0
    while start := _HEREDOC_START.search(text, done):
        end = re.compile(rf"^{start[2]}(?=[\s,;}}]*$)", re.MULTILINE).search(text, start.end())
        if end is None:
            position = source.at(start.start(1))
            raise ImportFailure(f"{position}: no line ends this text with {start[2]}.")
        body = text[start.end() : end.start()]
        quoted = text_encoding.CEscape(body.removesuffix("\n").encode(), as_utf8=False)
        pieces += [text[done : start.start(1)], f'"{quoted}"', "\n" * (body.count("\n") + 1)]
        done = end.end()
    return "".join([*pieces, text[done:]])


def _parse_text(source: Source, message_class: Message) -> Message:
    try:
        # Merge, not Parse: like TensorFlow's own reader, it lets a field be given twice.
        return text_format.Merge(source.text, message_class())
    except text_format.ParseError as error:
        line, column = error.GetLine(), error.GetColumn()
        position = f"{source.label}:{line}:{column}" if line else source.at(len(source.text))
        reason = re.sub(r"(?s)^\d+:\d+ : ('.*?': )?", "", str(error))
        raise ImportFailure(f"{position}: {reason[:200]}") from None
    except RecursionError:
        raise ImportFailure(f"{source.label}: its messages are nested too deeply.") from None


def _parse_binary(path: Path, data: bytes, message_class: Message) -> Message:
    try:
        return message_class.FromString(data)
    except protobuf_message.DecodeError:
        offset, count = _sound_prefix(data, message_class)
        raise ImportFailure(
            f"{path}: byte {offset}: op {count + 1} is cut short or malformed."
        ) from None


def _sound_prefix(data: bytes, message_class: Message) -> tuple[int, int]:
    """How many bytes, and how many ops, come before the first fault."""
    # Each op is a record: a tag, its length as a varint, and that many bytes.
    header = re.compile(rb"\x0a([\x80-\xff]{0,4}[\x00-\x7f])")
    offset = count = 0
    while record := header.match(data, offset):
        end = record.end() + sum((byte & 0x7F) << 7 * at for at, byte in enumerate(record[1]))
        try:
            message_class.FromString(data[offset:end])
        except protobuf_message.DecodeError:
            break
        offset, count = end, count + 1
    return offset, count
