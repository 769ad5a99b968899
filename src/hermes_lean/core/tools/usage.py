"""Which tools a user's recent conversations called, as prospects for the next one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from .catalog import Catalog
from .pricing import Prospect

_MIN_CONVERSATIONS = 2  # one use is no habit
_MIN_SHARE = 1 / 5  # of the recent conversations; rarer tools are left to routing


def habitual_tools(conversations: Sequence[Collection[str]], catalog: Catalog) -> dict[str, Prospect]:
    """The tools of the catalog that many of these conversations called. Each is given as the names that it called."""
    total = len(conversations)
    counts = Counter(name for called in conversations for name in called if name in catalog.tools)
    return {
        name: Prospect(count / (total + 1), f"used in {count} of the last {total} conversations")
        for name, count in counts.most_common()
        if count >= max(_MIN_CONVERSATIONS, total * _MIN_SHARE)
    }
