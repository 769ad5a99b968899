"""What a quotation loses to real Hermes' redaction, and what it keeps."""

import base64
import hashlib
import random

import pytest

from hermes_lean.core.wording import Wording
from hermes_lean.hermes.redaction import without_secrets

KEY = "sk-proj-" + "Marked0key" * 3
KEY_LINES = base64.encodebytes(random.Random(1).randbytes(171)).decode()
WORDING = Wording(redact=without_secrets)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"[m3] Its key is {KEY}", KEY[-4:]),
        ("[m3] See https://example.com\n[m5, user] password: hunter-two", "hunter-two"),
        ("[m3] export DB_PASSWORD=hunter-two", "hunter-two"),
        (f"[m3, user, offset 600]\n{KEY_LINES}", KEY_LINES[80:100]),
    ],
    ids=["key", "setting after a label", "variable", "middle of a private key"],
)
def test_a_secret_is_masked_and_the_model_is_told_so_and_can_still_ask_for_it(text, secret):
    quoted = WORDING.quote("passages", text)
    assert secret not in quoted and "[m3" in quoted and "recall(id) has the original" in quoted
    assert text in WORDING.quote("archive", text)


def test_code_and_digests_stay_as_they_are():
    digests = "\n".join(hashlib.sha256(bytes([number])).hexdigest() for number in range(3))
    text = f'MAX_TOKENS=4096\n"token": "word"\n{digests}'
    assert without_secrets(text, True) == text
    assert WORDING.quote("words", digests) == Wording().quote("words", digests)
    assert KEY not in without_secrets(f"API = '{KEY}'", True)
