"""Gets a model's reply to one request: from its endpoint, with rate limits and retries, or from a cassette."""
