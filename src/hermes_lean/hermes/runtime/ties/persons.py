"""Says whose a session is. Only sessions of one person share anything, and in doubt a session is nobody's."""

from __future__ import annotations

import json
import os

OWNER = "owner"
NOBODY = ""
OWNERS_PLATFORMS = ("cli", "tui", "desktop")

# Hermes calls these chats private, though one sender's name stands for all who can post, or for a program.
_SHARED_SENDERS = ("ntfy", "raft", "api_server", "webhook", "cron")


def person_of(platform: object, sender: object = None, chat: object = None, chat_type: object = None) -> str:
    """A name for the one person who writes and reads a session, from what Hermes knows of where it is held.

    The chat is part of it, since Hermes takes any chat for private unless its adapter says otherwise. Where that is
    wrong, a chat gets only what was said in that same chat.
    """
    if platform in OWNERS_PLATFORMS:
        return NOBODY if sender or chat else OWNER
    if chat_type != "dm" or not (platform and sender and chat) or platform in _SHARED_SENDERS:
        return NOBODY
    if platform == "slack" and not str(chat).startswith("D"):  # a direct message among several
        return NOBODY
    return json.dumps([str(platform), str(sender), str(chat)])


def at_command_line() -> str:
    """The owner, unless this command line is a kanban worker, or was started by the agent of a chat or of a job."""
    platform = os.environ.get("HERMES_SESSION_PLATFORM", "")
    is_job = os.environ.get("HERMES_KANBAN_TASK") or os.environ.get("HERMES_CRON_SESSION")
    return NOBODY if is_job or platform not in ("", *OWNERS_PLATFORMS) else OWNER
