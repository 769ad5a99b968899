name: hermes-lean
version: 0.2.0
description: >-
  Small requests and long memory, on any context window. Finish with `hermes lean setup`.
  It rewrites model requests and keeps every conversation, unencrypted, in the profile. It sends no telemetry.
license: MIT
tags: [context, compaction, tokens, local-models]
requires_hermes: ">=0.17"

# It needs only libraries that Hermes ships. This keeps the installer from adding pyproject.toml to Hermes' own
# dependencies, which takes a consent that `install --enable` cannot get without a terminal.
python_runtime: external

# Where Hermes has hosted connectors, its own tool_search, tool_describe and tool_call also join their toolset.
provides_tools: [recall, request_toolset, use_tool]
provides_hooks:
  [on_session_delete, post_auxiliary_call, pre_gateway_dispatch, pre_llm_call, subagent_start, transform_llm_output]
provides_middleware: [llm_execution, tool_execution]

# The settings of src/hermes_lean/core/settings.py, for Hermes' settings form. A test keeps the two alike.
config_schema:
  loading:
    type: str
    choices: [auto, native, bridge]
    default: auto
    description: Whether a loaded tool joins the tool list (native) or is shown in the history (bridge).
  detail:
    type: str
    choices: [auto, compact, full]
    default: auto
    description: Whether schemas and guidance are shortened (compact), or tools are only hidden (full).
  confidence_threshold:
    type: float
    default: 0.9
    description: A message that routing is less sure of, from 0 to 1, also gets the usual tools.
  floor_toolsets:
    type: list
    default: []
    description: Toolsets that are always loaded.
  window:
    type: int
    description: The model's window in tokens. By default it is detected.
  answer_tokens:
    type: int
    description: Tokens of the window that are kept free for reasoning and the answer. By default it is worked out.
  cache_seconds:
    type: int
    description: How long the server keeps a cached prefix; 0 for no limit. By default it goes by the provider.
  read_ahead:
    type: str
    choices: [auto, "on", "off"]
    default: auto
    description: >-
      Have the server read the next request while you read and type.
      auto means llama.cpp, vLLM and Ollama on your own network, if they run the model themselves.
  assist:
    type: str
    choices: [auto, "on", "off"]
    default: auto
    description: >-
      Help for small models: calls written as text are run, and one that denies an ability is urged to call.
      A change that follows needs your yes.
      auto means local servers.
  auto_recall:
    type: bool
    default: true
    description: Bring archived passages back with each new message.
  earlier_sessions:
    type: bool
    default: true
    description: Let recall reach the same person's earlier sessions.
  retention_days:
    type: int
    description: Delete a conversation's archive this many days after its last use. By default it is kept.
  classifier:
    type: dict
    description: A model that settles unsure messages. Keys are enabled, base_url, model, api_key_env and timeout_ms.
  summary:
    type: dict
    description: A model that summarises old prose. Keys are enabled, base_url, model, api_key_env and timeout_ms.
  semantic:
    type: dict
    description: Search by meaning, which downloads a small model once. Keys are enabled and model.
