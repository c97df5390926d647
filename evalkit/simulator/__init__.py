"""A strict stand-in for the providers, with scripted models. It shares no code with the codecs."""
