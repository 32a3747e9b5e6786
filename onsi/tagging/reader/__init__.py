"""The reader, a small network that judges each mention in its context."""
