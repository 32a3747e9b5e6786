"""Files and DataFrames in, batches of reviews out."""
