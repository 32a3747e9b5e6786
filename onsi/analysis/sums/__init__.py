"""One pass over tagged reviews, and the sums that it leaves for every analysis."""
