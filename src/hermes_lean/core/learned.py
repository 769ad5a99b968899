"""What a conversation has learned of its server. The modules of `window/` do the learning, and assign these fields."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Learned:
    """The server's limits and its way of counting. It is stored as a part of `State`. A 0 means that none is known."""

    basis: str = ""  # the model and stated window under which the limits were learned
    window: int = 0
    is_inferred: bool = False  # that window, from counts that showed silent truncation; a stated one outranks it
    cap: int = 0  # on the answer
    refused_pictures: int = 0  # the fewest in one request that are too many
    until: float = 0.0  # when these three are forgotten, in seconds since 1970
    guess_answers: int = 0  # for how many more answers they hold, where they are only a guess
    suspected_window: int = 0  # what one count that was too low suggested; a second has to confirm it
    media_bytes: int = 0  # how much of attachments a request may have
    answer_room: int = 0  # tokens that this model's answers have shown that they need

    scale: float = 1.0  # reported tokens for each estimated one
    fixed_scale: float = 0.0  # the same for prompt and tools alone
    non_latin_scale: float = 0.0  # and for results in a non-Latin script
    reported: int = 0  # the last request's prompt tokens; 0 where they say nothing about the next

    def forget_limits(self) -> None:
        self.window = 0
        self.is_inferred = False
        self.cap = 0
        self.refused_pictures = 0
        self.guess_answers = 0
        self.suspected_window = 0

    def forget_count(self) -> None:
        """Text has left the request, so sizes are estimated until the server counts again."""
        self.reported = 0

    def forget_tokenizer(self) -> None:
        """Another model counts differently."""
        self.scale = 1.0
        self.fixed_scale = 0.0
        self.non_latin_scale = 0.0
        self.forget_count()
