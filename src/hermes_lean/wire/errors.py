"""Our own errors over HTTP. Each format gives them the shape that its SDK reads."""

from __future__ import annotations

_TYPES = {401: "authentication_error", 403: "permission_error", 413: "request_too_large"}


class HttpError(Exception):
    """Ends a request with this status and message."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(f"hermes-lean: {message}")
        self.status = status
        self.code = code
        general_type = "api_error" if status >= 500 else "invalid_request_error"
        self.details = {"type": _TYPES.get(status, general_type), "message": str(self)}


def damaged(how: str) -> HttpError:
    """The error for a stream that has lost something on its way. What is left must not pass for the whole."""
    return HttpError(502, f"the model server's stream is damaged: {how}")
