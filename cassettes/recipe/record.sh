#!/usr/bin/env bash
# Records cassettes/demo again. Needs evalkit, micromamba, 8 GB of disk and about two hours of two idle cores.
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

# One model and strategy at a time. Ollama keeps only the last prompt, so taking turns would charge each trial for
# reading the tools again. A request that is not recorded has it read them first.
run() { evalkit run --config "$recipe/evalkit.toml" --out last-run --overwrite "${cases[@]}" "$@"; }
record() {
  local model="$1" so_far=()
  for strategy in "${@:2}"; do
    so_far+=(-s "$strategy")
    run -m "$model" -s "$strategy" --limit 1 --max-turns 1 --max-output-tokens 1
    run -m "$model" "${so_far[@]}" --record "$recipe/../demo" --record-missing
  done
}
cases=()
record smollm2-responses native batch list
every_third='import sys, tomllib; print(*(f"--case={each}" for each in tomllib.load(sys.stdin.buffer)["run"]["cases"][::3]))'
read -ra cases < <(gateway/bin/python -c "$every_third" <"$recipe/evalkit.toml")
record smollm2-messages native batch
record smollm2-generate-content native batch
