"""Ask a model on an OpenAI-compatible server which toolsets a message needs, when the rules are unsure."""

from __future__ import annotations

import json
import logging
import re

from ..core import data
from ..core.language.message_kind import unwrap
from ..core.settings import Endpoint
from ..core.tools.catalog import Catalog
from ..core.tools.routing import Route
from ..wire.values import Json
from .helper_model import complete
from .http_json import Unreachable

log = logging.getLogger(__name__)

_CONFIDENCE = 0.95  # reported for the model's choice, which comes with no score of its own
_MAX_TOOLSETS = 100  # so that the question fits a small model
_MAX_NAMED_TOOLS = 4  # of each toolset: enough to show what it is for
_ANSWER = re.compile(r'"toolsets"\s*:\s*(\[[^\[\]]*\]|null)')


def classify(message: str, catalog: Catalog, endpoint: Endpoint, api_key: str) -> Route | None:
    """The tools that the model picks for a message.

    None where it cannot tell, fails in any way, or has not answered within `endpoint.timeout_ms`.
    """
    text = unwrap(message).text
    if not text:
        return None
    try:
        content = complete(endpoint, api_key, _question(text, catalog))
        toolsets = json.loads(_ANSWER.findall(content)[-1])  # the last, since a model may think aloud first
    except (Unreachable, IndexError, ValueError) as error:
        log.info("hermes-lean: no answer from the classifier (%s)", type(error).__name__)
        return None
    if toolsets is None:
        return None
    found = catalog.find([str(name) for name in toolsets], "", text if toolsets else "")
    if toolsets and len(found.missed) >= len(toolsets):
        return None
    return Route(found.tools, _CONFIDENCE, True, dict.fromkeys(found.tools, "the classifier chose it"))


def _question(text: str, catalog: Catalog) -> Json:
    """The chat request. It holds the names of tools, and never their descriptions."""
    builtin_first = sorted(catalog.toolsets.items(), key=lambda entry: not catalog.is_builtin(entry[1][0]))
    lines = [
        f"{toolset}: {', '.join(map(catalog.short_name, names[:_MAX_NAMED_TOOLS]))}"
        for toolset, names in builtin_first[:_MAX_TOOLSETS]
    ]
    instructions = data.load("classifier")["instructions"].format(toolsets="\n".join(lines))
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    return {"messages": messages, "temperature": 0, "max_tokens": 200}
