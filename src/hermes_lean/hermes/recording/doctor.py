"""What `doctor` checks. The verdict comes from recorded requests; the configuration only explains it."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple

from ...backends.probes import probe_server
from ...core.settings import is_local
from ...wire import FORMATS
from ..internals_table import all_internals
from ..setup import plugin_folders
from .audit import audit_recording
from .capture_server import NoRequest
from .installation import Installation, Job, Recording


class Finding(NamedTuple):
    """One paragraph of the doctor's report. Only a fault makes the command fail."""

    level: Literal["ok", "warning", "fault"]
    text: str


class InternalCheck(NamedTuple):
    """One entry of the table of internals, as the user's Hermes has it."""

    state: Literal["found", "missing", "not needed"]
    name: str
    lost: str


def diagnose(installation: Installation) -> tuple[list[InternalCheck], list[Finding]]:
    """The state of each internal, and the warnings followed by the verdict.

    The internals are checked apart from the recordings, since a missing one may be why nothing can be recorded.
    """
    with ThreadPoolExecutor(1) as pool:
        checking = pool.submit(_check_internals, installation)
        findings = _findings(installation)
    try:
        internals = checking.result()
    except NoRequest as error:
        return ([], [Finding("warning", f"Hermes' internals could not be checked. {error}"), *findings])
    return internals, [*_losses(installation, internals), *findings]


def _check_internals(installation: Installation) -> list[InternalCheck]:
    places = installation.find_internals()
    checks = []
    for internal in all_internals():
        if places[internal.label]:
            checks.append(InternalCheck("found", places[internal.label], internal.lost))
        elif internal.since and installation.hermes.is_older_than(internal.since):
            checks.append(InternalCheck("not needed", internal.label, internal.lost))
        else:
            checks.append(InternalCheck("missing", internal.label, internal.lost))
    return checks


def _losses(installation: Installation, internals: list[InternalCheck]) -> Iterator[Finding]:
    """One warning for each thing that is lost, with all the internals that it needs."""
    missing: dict[str, list[str]] = {}
    for check in internals:
        if check.state == "missing":
            missing.setdefault(check.lost, []).append(check.name)
    for lost, needed in missing.items():
        yield Finding("warning", f"Hermes {installation.hermes.version} has no {' or '.join(needed)}, so {lost}.")


def _findings(installation: Installation) -> list[Finding]:
    verdict = list(_trimming(installation))
    warnings = [
        *plugin_folders.conflicts(installation.hermes, installation.home, installation.config),
        *_server(installation),
    ]
    warnings += [f"Setting ignored: {problem}" for problem in installation.setting_problems]
    if installation.is_active:
        for change in installation.missing_changes:
            problem = f"{'.'.join(change.key)} should be {change.after}: {change.reason}."
            warnings.append(f"{problem} {installation.run_setup}")
    return [*(Finding("warning", text) for text in warnings), *verdict]


def _trimming(installation: Installation) -> Iterator[Finding]:
    try:
        stock = installation.record_stock(Job())
        actual = installation.record_as_configured(Job())
    except NoRequest as error:
        yield Finding("fault", f"{installation.why_inactive} {error}".strip())
        return
    if actual.facts["api_mode"] not in FORMATS:
        formats = ", ".join(FORMATS)
        cause = f"Nothing is trimmed: requests in the format {actual.facts['api_mode']} pass untouched."
        yield Finding("fault", f"{cause} Choose a provider that speaks one of {formats}.")
        return
    before = audit_recording(stock)["tokens"]["fixed"]
    after = audit_recording(actual)["tokens"]["fixed"]
    sizes = f"hello takes {after:,} tokens with {len(actual.view.tools)} tools"
    sizes += f", against {before:,} with {len(stock.view.tools)} without the plugin (estimated)"
    offered = {tool.name for tool in actual.view.tools}
    hides_tools = any(tool["function"]["name"] not in offered for tool in actual.facts["tools"])
    if installation.is_active and "request_toolset" in offered and hides_tools and after < before:
        yield from (Finding("warning", f"The plugin logged: {line}") for line in actual.facts["log"])
        yield Finding("ok", f"Trimming works: {sizes}.")
    else:
        cause = installation.why_inactive or _recorded_cause(installation, actual)
        yield Finding("fault", f"Nothing is trimmed: {sizes}. {cause}")


def _recorded_cause(installation: Installation, actual: Recording) -> str:
    plugin = actual.facts["plugin"]
    if not plugin or plugin["error"]:
        cause = plugin["error"] if plugin else "it was not found (is HERMES_SAFE_MODE set?)"
        return f"Hermes could not load the plugin: {cause}. Install it again. {installation.run_setup}"
    if actual.facts["log"]:
        return f"The plugin logged: {' '.join(actual.facts['log'])}"
    if "request_toolset" not in actual.toolsets:
        return "The plugin's own toolset is off, so it cannot hide any tool. Run `hermes tools enable lean`."
    return (
        "The plugin loads, but the request that left Hermes is not its own. Check floor_toolsets, and switch off "
        "other plugins that rewrite requests; otherwise this release of Hermes needs a newer hermes-lean."
    )


def _server(installation: Installation) -> Iterator[str]:
    server_info = installation.server_info
    if server_info and server_info.window:
        configured = {
            "The setting window": installation.settings.window,
            "model.context_length": installation.endpoint.context_length,
        }
        for name, window in configured.items():
            if window and window != server_info.window:
                advice = server_info.advice if window > server_info.window else ""
                fix = f"Remove it, or set it to {server_info.window}. {advice}"
                yield f"{name} is {window:,}, but {server_info.source} serves {server_info.window:,}. {fix}".strip()
    elif server_info:
        yield f"{server_info.source} has not loaded {installation.endpoint.model}, so its window is not known yet."
    if server_info and server_info.supports_tools is False:
        yield (
            f"The chat template that {server_info.source} uses drops tools without a word, so the model can call none. "
            "Use a model or template with tool support (llama-server: --jinja --chat-template-file FILE)."
        )
    yield from _summariser(installation)


def _summariser(installation: Installation) -> Iterator[str]:
    summary = installation.settings.summary
    window = installation.window.tokens
    if not (summary.enabled and (summary.base_url or summary.model)):
        return
    base_url = summary.base_url or installation.endpoint.base_url
    key = installation.environment.get(summary.api_key_env, "") if summary.base_url else installation.endpoint.api_key
    server_info = probe_server(base_url, summary.model, key) if base_url and is_local(base_url) else None
    if server_info and server_info.window and server_info.window < window:
        yield (
            f"The summariser's window ({server_info.window:,}) is smaller than the main model's ({window:,}), "
            "so summaries are made in more chunks and take longer."
        )
