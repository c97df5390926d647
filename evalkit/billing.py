"""What a request is billed by, besides a turn's four counts of tokens."""

from dataclasses import dataclass, field


@dataclass
class Usage:
    """One pass of a model. Input includes what was read from a cache or written to one."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0  # of those written, as are the next
    cache_write_12h_tokens: int = 0
    model: str | None = None  # where it is not the one that was asked


@dataclass
class Billing:
    """What a request pays for beyond plain tokens, and on what terms."""

    cache_write_1h_tokens: int = 0
    cache_write_12h_tokens: int = 0
    web_searches: int = 0
    file_searches: int = 0
    terms: dict[str, str] = field(default_factory=dict)  # such as the service tier, in genai-prices' words
    fallback_model: str | None = None  # that answered, after the one that was asked had declined
    other_passes: list[Usage] = field(default_factory=list)  # such as a compaction. The turn's counts include them


@dataclass(frozen=True)
class TokenRates:
    """Dollars for one token of each kind, in one request. A write's rate replaces that of plain input."""

    input: float
    output: float
    read: float
    write: float
    write_1h: float
    write_12h: float
    request: float = 0.0

    def of(self, usage: Usage) -> float:
        longer = usage.cache_write_1h_tokens + usage.cache_write_12h_tokens
        return (
            (usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens) * self.input
            + usage.output_tokens * self.output
            + usage.cached_tokens * self.read
            + (usage.cache_write_tokens - longer) * self.write
            + usage.cache_write_1h_tokens * self.write_1h
            + usage.cache_write_12h_tokens * self.write_12h
            + self.request
        )
