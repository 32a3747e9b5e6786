"""The matcher, mentions, the RDF index and partitioned runs."""
