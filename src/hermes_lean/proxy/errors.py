"""The proxy's own errors, in the shape that the client's SDK reads."""

from __future__ import annotations

from ..wire.values import Json

_TYPES = {401: "authentication_error", 403: "permission_error", 413: "request_too_large"}


class HttpError(Exception):
    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(f"hermes-lean: {message}")
        self.status, self.code = status, code

    def body(self, *, anthropic: bool) -> Json:
        kind = _TYPES.get(self.status, "api_error" if self.status >= 500 else "invalid_request_error")
        error = {"type": kind, "message": str(self)}
        return (
            {"type": "error", "error": error} if anthropic else {"error": {**error, "param": None, "code": self.code}}
        )
