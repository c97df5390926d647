# LiteLLM puts Gemini's generateContent protocol in front of Ollama.
model_list:
  - model_name: smollm2
    litellm_params: {model: hosted_vllm/smollm2, api_base: "http://127.0.0.1:11434/v1", api_key: none}
litellm_settings: {telemetry: false}
