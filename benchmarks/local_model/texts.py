"""Generated files of the kinds on which tokenizers differ most."""

import base64
import random
from collections.abc import Callable
from pathlib import Path

from rig import Call


def _prose(words: str, space: str = " ") -> Callable[[random.Random], str]:
    return lambda chance: space.join(chance.choices(words.split(), k=12))


_LINES: dict[str, Callable[[random.Random], str]] = {
    "English": _prose("the meeting was moved because our supplier could not deliver before next week and nobody knew"),
    "Python": lambda chance: f"    total_{chance.randrange(99)} = sum(row.price * row.count for row in self.rows[1:])",
    "numbers": lambda chance: ",".join(f"{chance.uniform(0, 99_999):.3f}" for _ in range(7)),
    "base64": lambda chance: base64.b64encode(chance.randbytes(57)).decode(),
    "Russian": _prose("встречу перенесли потому что поставщик не успел привезти заказ до следующей недели"),
    "Chinese": _prose("会议 推迟 因为 供应商 下周 之前 无法 交货 没有 通知 我们 仓库 订单", ""),
    "Hindi": _prose("बैठक टाल दी गई क्योंकि सामान अगले सप्ताह से पहले नहीं पहुँच सकता था"),
}
KINDS = tuple(_LINES)


def read_new_file(folder: Path, kind: str, lines: int) -> Call:
    """Writes a file, and gives the call that reads it."""
    number = len(list(folder.iterdir()))
    chance, file = random.Random(number), folder / f"part-{number}.txt"
    file.write_text("".join(f"{_LINES[kind](chance)}\n" for _ in range(lines)), encoding="utf-8")
    return Call("read_file", {"path": file.name})
