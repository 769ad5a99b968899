"""Makes what a caller hands in into the JSON that an SDK would send for it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from io import IOBase
from typing import Any

from ..errors import LeanError
from ..wire import FORMATS
from ..wire.values import MAX_NESTING_LEVELS, TOO_DEEP, Json, as_list

_NO_VALUE = ("NotGiven", "Omit")  # the classes of the SDKs' `NOT_GIVEN` and `omit`, by name, since neither is imported
_LEFT_AS_IT_IS = str | bytes | int | float | type | None | IOBase
_PROMPT_FIELDS = ("system", "tools", "functions")  # besides the history


def plain_request(request: object, earlier: Callable[[Json, list[Any]], Json] = lambda *_: {}) -> Json:
    """A request with its prompt as plain JSON. Any other field may be an option of `send`'s, and stays as it is.

    `earlier` may have the plain request that a history goes on from. Its messages and tools serve where they are equal.
    """
    if not isinstance(request, dict):
        raise LeanError(f"a request is a dict, not {type(request).__name__}")
    fields = dict(_given(request))
    histories = [wire_format.key for wire_format in FORMATS.values()]
    last = earlier(fields, next(filter(None, (as_list(fields.get(key)) for key in histories)), []))
    of_prompt = {*_PROMPT_FIELDS, *histories}
    return {key: _plain_like(last.get(key), value) if key in of_prompt else value for key, value in fields.items()}


def plain(value: Any, level: int = 1) -> Any:
    """A copy of the value as plain JSON. Agent loops put the SDK's own objects into their history.

    What is not data, such as a class or a file, stays as it is.
    """
    if isinstance(value, _LEFT_AS_IT_IS):
        return value
    if hasattr(value, "model_dump"):
        own_fields = getattr(value, "__api_exclude__", None)  # what the SDK parsed for its user, and the API refuses
        value = value.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude=own_fields, warnings=False)
    if isinstance(value, str) or not isinstance(value, Iterable):
        return value
    if level > MAX_NESTING_LEVELS:
        raise LeanError(TOO_DEEP)
    if isinstance(value, Mapping):
        return {key: plain(inner, level + 1) for key, inner in _given(value)}
    return [plain(inner, level + 1) for inner in value]


def _plain_like(last: Any, value: Any) -> Any:
    """A field of a request as plain JSON, with the items of its `last` value that are still the same."""
    if not isinstance(value, list):
        return plain(value, 2)
    known = [old if old == new else plain(new, 3) for old, new in zip(as_list(last), value, strict=False)]
    return known + plain(value[len(known) :], 2)


def _given(fields: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    return ((key, value) for key, value in fields.items() if type(value).__name__ not in _NO_VALUE)
