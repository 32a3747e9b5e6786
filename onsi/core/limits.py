"""How much input is too much. Each limit lies well above real use."""

REVIEW_BYTES = 5_000_000
LINE_CHARACTERS = 20_000_000
COLUMNS = 5_000
# A gzip file may unpack to the larger of these two.
UNPACKED_BYTES = 250_000_000
UNPACKED_RATIO = 100
# A workbook or a JSON document is held in memory whole.
WORKBOOK_BYTES = 1_000_000_000
WORKBOOK_CELLS = 50_000_000
JSON_CHARACTERS = 500_000_000
