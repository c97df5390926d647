#!/usr/bin/env bash
# Records cassettes/demo again. Needs evalkit, micromamba, 8 GB of disk and about an hour of an otherwise idle machine.
# Usage: cassettes/recipe/record.sh SCRATCH_DIR
set -euo pipefail
recipe="$(cd "$(dirname "$0")" && pwd)"
mkdir -p "$1" && cd "$1"

[ -d ollama ] || micromamba create -y -p ./ollama -c conda-forge ollama
[ -d gateway ] || { python3 -m venv gateway && gateway/bin/pip install -q 'litellm[proxy]' huggingface_hub; }
[ -d weights ] || gateway/bin/hf download HuggingFaceTB/SmolLM2-1.7B-Instruct --local-dir weights \
  --include '*.json' --include '*.safetensors' --include '*.txt'

trap 'kill $(jobs -p)' EXIT
LITELLM_MASTER_KEY="sk-$(openssl rand -hex 16)"
export LITELLM_MASTER_KEY
OLLAMA_NO_CLOUD=1 OLLAMA_KEEP_ALIVE=60m ollama/bin/ollama serve >ollama.log 2>&1 &
LITELLM_LOCAL_MODEL_COST_MAP=True gateway/bin/litellm --config "$recipe/gateway.yaml" --host 127.0.0.1 --port 4000 >gateway.log 2>&1 &
for port in 11434 4000; do
  curl -s -o /dev/null --retry 60 --retry-connrefused --retry-delay 1 "http://127.0.0.1:$port/"
done
cp -f "$recipe/Modelfile" .
ollama/bin/ollama create smollm2 -f Modelfile -q q8_0

# One model at a time: the gateway is another endpoint to evalkit, but the same two cores.
record() { evalkit run --config "$recipe/evalkit.toml" --record "$recipe/../demo" --record-missing "$@"; }
record -m smollm2-responses
record -m smollm2-messages
record -m smollm2-generate-content
record -m smollm2-chat-streamed --case three-cities --case two-reminders --case two-small-sums --case one-station-down
