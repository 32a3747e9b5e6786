"""The model's types, OWL in and out, edits and SPARQL."""
