"""Points: which statements recur, and the terms that find them."""
