"""The defaults of `onsi filter`. Importing this loads no library."""

# The λ of relatedness. WordNet alone finds far less than the embedding alone.
EMBEDDING_SHARE = 0.8
# From this relatedness a clause is more often about a requirement than not.
THRESHOLD = 0.32
