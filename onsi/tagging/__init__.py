"""The matcher, the reader, mentions and partitioned runs."""
