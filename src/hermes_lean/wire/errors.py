"""Our own errors, in the shape that the client's SDK reads."""

from __future__ import annotations

from .values import Json

_TYPES = {401: "authentication_error", 403: "permission_error", 413: "request_too_large"}


class HttpError(Exception):
    """Ends a request with this status and message."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(f"hermes-lean: {message}")
        self.status = status
        self.code = code

    def body(self, *, anthropic: bool) -> Json:
        """The error as Anthropic's API would give it, or else as OpenAI's."""
        general_type = "api_error" if self.status >= 500 else "invalid_request_error"
        error = {"type": _TYPES.get(self.status, general_type), "message": str(self)}
        if anthropic:
            return {"type": "error", "error": error}
        return {"error": {**error, "param": None, "code": self.code}}


def damaged(how: str) -> HttpError:
    """The error for a stream that has lost something on its way. What is left must not pass for the whole."""
    return HttpError(502, f"the model server's stream is damaged: {how}")
