"""Sizes up the parts of a request that we do not read, so that they are counted although they pass as they are."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from .values import Json, as_json_text, get

_MEDIA_TYPES = (
    *("image", "image_url", "input_image", "computer_screenshot"),
    *("input_audio", "audio_url", "video_url"),
    *("file", "input_file"),
)
_BINARY = re.compile(r"data:[\w.+-]{1,40}/|[A-Za-z0-9+/=_-]{256}")  # how a data URL or base64 begins
_NEVER_SHOWN = ("cache_control", "prompt_cache_breakpoint", "signature", "fingerprint", "encrypted_index")
# Base64 is estimated at about four times the tokens of the text that it encrypts, so a quarter of it stands for that.
_ENCRYPTED_FIELDS = ("encrypted_content", "encrypted_stdout")
_ENCRYPTED_DIVISOR = 4


@dataclass(slots=True)
class Unread:
    """What some parts add to a prompt. Media are billed by their pixels or seconds, so their bytes are not text."""

    text: str = ""  # as JSON, without the media
    media: int = 0
    media_bytes: int = 0


def measure(parts: list[Any]) -> Unread:
    """The size of these parts, whatever their types."""
    unread = Unread()
    shown = [_shown(part, unread) for part in parts]
    unread.text = "\n".join(as_json_text(part) for part in shown if part)
    return unread


def _shown(value: Any, unread: Unread) -> Any:
    """The value as far as a model reads it. The media that are left out are added to `unread`."""
    if is_media(value):
        unread.media += 1
        unread.media_bytes += _characters(value)
        return None
    if isinstance(value, list):
        return [_shown(inner, unread) for inner in value]
    if not isinstance(value, dict):
        return value
    shown: Json = {}
    for key, inner in value.items():
        if key in _ENCRYPTED_FIELDS and isinstance(inner, str):
            shown[key] = inner[: len(inner) // _ENCRYPTED_DIVISOR]
        elif key not in _NEVER_SHOWN:
            shown[key] = _shown(inner, unread)
    return shown


def is_media(value: Any) -> bool:
    """Whether a part or a string is a picture, a sound or a binary file."""
    if isinstance(value, str):
        return bool(_BINARY.match(value))
    if not isinstance(value, dict):
        return False
    if value.get("type") == "document":
        return get(value.get("source"), "type") not in ("text", "content")
    return value.get("type") in _MEDIA_TYPES


def _characters(value: Any) -> int:
    if isinstance(value, dict):
        return sum(map(_characters, value.values()))
    return len(value) if isinstance(value, str) else 0
