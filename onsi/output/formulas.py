"""The cells that a spreadsheet would run. Both `re` and Arrow read these patterns."""

# An apostrophe is the spreadsheets' own mark for text. One that is there already gets another, so it can be undone.
FORMULA = r"'*[=+\-@\t\r]"
# This is harmless, and stays a number.
NEGATIVE_NUMBER = r"-\d+([.,]\d+)?"
