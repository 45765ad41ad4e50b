"""The lines that `ask --batch` and `recall --batch` read."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO

import msgspec
from msgspec import Struct

from assistant.base.clock import parse_time
from assistant.base.errors import InputError
from assistant.base.json_lines import numbered_lines, parse_object
from assistant.base.text import checked


class BatchLine(Struct, frozen=True):
    text: str
    at: datetime | None = None
    conversation: str | int | None = None
    environment: str | int | None = None


def read_batch(file: IO[str]) -> Iterator[BatchLine | InputError]:
    """Yields each line as soon as it arrives. A bad line yields an InputError, and does not end the batch."""
    for number, line in numbered_lines(file):
        try:
            fields = parse_object(line)
            if fields.get("at") is not None:
                fields["at"] = parse_time(str(fields["at"]))
            parsed = msgspec.convert(fields, BatchLine)
            checked(parsed.text)
        except (InputError, msgspec.ValidationError) as error:
            yield InputError(f"line {number}: {error}")
        else:
            yield parsed
