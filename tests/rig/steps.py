"""What the scripted model can do in answer to one request. A script may also hold a function of the request."""

import itertools
import json
from dataclasses import dataclass, field

_numbers = itertools.count(1)


@dataclass
class Say:
    text: str = "Done."
    thinking: str = ""  # sent with a signature where the format has one

    calls = ()


@dataclass
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)  # a string goes out as it is, valid JSON or not
    text: str = ""
    thinking: str = ""
    id: str = field(default_factory=lambda: f"call_{next(_numbers):06d}")
    namespace: str = ""  # in the Responses format

    @property
    def calls(self):
        return (self,)

    @property
    def arguments_json(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


class Parallel:
    """Several calls in one reply."""

    def __init__(self, *calls, text="", thinking=""):
        self.calls, self.text, self.thinking = calls, text, thinking


@dataclass
class Fail:
    status: int = 500
    body: dict | str = "The scripted model failed."  # a string becomes `error.message`
