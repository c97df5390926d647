"""Keys that show by their form whose they are, wherever they stand."""

import re
from collections.abc import Iterator

from evalkit.redaction.scanning import Cued, Scan
from evalkit.redaction.values import looks_random

Span = tuple[int, int]

# By how each starts, and what follows that.
_SHAPES = {
    "sk-": r"[\w-]{20,}",  # OpenAI, Anthropic, OpenRouter, DeepSeek, Langfuse, LiteLLM
    "AIza": r"[\w-]{30,}",  # Google
    "ya29.": r"[\w.-]{20,}",
    "GOCSPX-": r"[\w-]{20,}",
    "AQ.Ab": r"[\w-]{30,}",
    "AKIA": r"[A-Z0-9]{16}\b",  # AWS
    "ASIA": r"[A-Z0-9]{16}\b",
    "ABSK": r"[A-Za-z0-9+/]{60,}=*",
    "bedrock-api-key-": r"[A-Za-z0-9+/]{40,}=*",
    **{f"gh{kind}_": r"[A-Za-z0-9]{30,}" for kind in "pousr"},  # GitHub
    "github_pat_": r"\w{30,}",
    **{f"gl{kind}": r"[-_][\w.=-]{20,}(?<!\.)" for kind in "pat dt rt ptt cbt sa c".split()},  # GitLab, Grafana
    "xox": r"[abeoprs][.-][\w.-]{16,}(?<!\.)",  # Slack
    "xapp-": r"[\w-]{20,}",
    "sk_": r"(?:live_|test_)?[A-Za-z0-9]{16,}",  # Stripe, ElevenLabs
    "rk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "whsec_": r"[A-Za-z0-9+/]{20,}=*",
    "hf_": r"[A-Za-z0-9]{30,}",  # Hugging Face
    "gsk_": r"[A-Za-z0-9]{30,}",  # Groq
    "xai-": r"[A-Za-z0-9]{30,}",
    "pplx-": r"[A-Za-z0-9]{30,}",  # Perplexity
    "r8_": r"[A-Za-z0-9]{30,}",  # Replicate
    "nvapi-": r"[\w-]{30,}",  # NVIDIA
    "tvly-": r"[\w-]{24,}",  # Tavily
    "pcsk_": r"\w{30,}",  # Pinecone
    "lsv2_": r"\w{30,}",  # LangSmith
    "npm_": r"[A-Za-z0-9]{30,}",
    "pypi-": r"AgE[\w-]{40,}",
    "dckr_pat_": r"[\w-]{20,}",  # Docker
    "dop_v1_": r"[a-f0-9]{40,}",  # DigitalOcean
    "dapi": r"[a-f0-9]{32}\b",  # Databricks
    "shp": r"(?:at|ca|pa|ss)_[a-fA-F0-9]{32}",  # Shopify
    "SG.": r"[\w-]{16,}\.[\w-]{30,}",  # SendGrid
    "hvs.": r"[\w-]{24,}",  # Vault
    "lin_api_": r"[A-Za-z0-9]{30,}",  # Linear
    "ntn_": r"[A-Za-z0-9]{30,}",  # Notion
    "ATATT": r"[\w=-]{40,}",  # Atlassian
    "AGE-SECRET-KEY-": r"[A-Z0-9]{40,}",
    "eyJ": r"[\w-]{8,1000}+\.eyJ[\w-]{8,}+\.[\w-]{8,}",  # a JSON Web Token
}
_NEVER_A_WORD = ("sk-ant-", "sk-proj-", "sk-or-", "sk-svcacct-", "sk-admin-", "AKIA", "gh", "AIza", "xox", "hf_")
_PATTERNS = [
    # It starts a word, or follows an escape such as \n, %20 or a terminal's colour.
    Cued(cue, rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start})|(?<=%\w\w{start})|(?<=[\d\[]m{start})){rest}", re.ASCII)
    for cue, start, rest in ((cue, re.escape(cue), rest) for cue, rest in _SHAPES.items())
]
_PRIVATE_KEY = Cued("-----BEGIN ", r'[A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[^"\\-]|\\+[nrtu/]|-(?!----)){40,12000}+)')
_UP_TO_THE_LAST_OF_ITS_LINES = re.compile(r"(?s).{0,200}?[A-Za-z0-9+/]{32}(?:.{0,16}?[A-Za-z0-9+/=]{16,}+)*+")


def shaped_in(scan: Scan) -> Iterator[Span]:
    for pattern in _PATTERNS:
        for found in scan.matches(pattern):
            if found[0].startswith(_NEVER_A_WORD) or looks_random(found[0]):
                yield found.span()
    for found in scan.matches(_PRIVATE_KEY):
        if lines := _UP_TO_THE_LAST_OF_ITS_LINES.match(scan.text, *found.span(1)):
            yield found.span(1) if scan.text.startswith("-----END", found.end()) else lines.span()
