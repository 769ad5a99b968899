name: hermes-lean
version: 0.1.0
description: Small requests and long memory, on any context window. Finish with `hermes lean setup`.
