#!/usr/bin/env bash
# Records cassettes/example-agent again: the example agent, talking to a simulated model.
set -euo pipefail
cd "$(dirname "$0")/../.."
rm -rf cassettes/example-agent
evalkit run cassettes/recipe/agent-cases.yaml --agent 'python -B examples/openai_chat.py' \
  -m openai-chat:one-at-a-time@sim -s native --concurrency 1 --record cassettes/example-agent --out "$(mktemp -d)"
