"""From traces to a fix that is confirmed and ready to ship: the other commands, in a row."""
