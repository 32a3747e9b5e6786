"""Files and DataFrames in, one table of reviews out; tables written out."""
