"""Each kind of file or in-memory source as named columns of text."""
