"""What Hermes holds about a model's window. The plugin and the commands both ask here, so that they agree."""

from __future__ import annotations

from ..backends.windows import HostWindow
from .config import HERMES_MINIMUM
from .endpoint import ModelEndpoint

MODEL_DATA = "Hermes' model data"


def host_window(endpoint: ModelEndpoint, model_name: str, hermes_figure: int) -> HostWindow:
    """The host's figure for `with_window`: config.yaml's where that is about this model, else Hermes' own."""
    if endpoint.context_length and endpoint.model == model_name:
        # Hermes tells users of small models to write its minimum here, so that figure states no wish.
        is_a_wish = endpoint.context_length != HERMES_MINIMUM
        return HostWindow(endpoint.context_length, "model.context_length", is_a_wish)
    return HostWindow(hermes_figure, MODEL_DATA)
