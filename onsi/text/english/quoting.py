"""What makes a clause read well or badly as a quote. The patterns are in the syntax that Python and RE2 share."""

# Words that tie a clause to the one before, and that a quote reads better without.
CONNECTIVE = r"(?i)^(?:(?:but|and|however|although|though|also|plus|yet|whereas|while)\b[ ,]*)+"
# A clause that leans on words that are not in it.
FRAGMENT = (
    r"(?i)^(?:which|who|because|as|so|or|except|apart|aside|despite|with|then|it|this|that|he|she)\b"
    r"|\b(?:the|a|an|and|or|to|of|my|is|was|are|very)$"
)
SENTENCE = r"^[A-Z].* (?:is|are|was|were|has|have|had) "
COARSE = r"(?i)\b(?:f+u+c*k\w*|shit\w*|bullshit|crap\w*|bitch\w*|bastards?|ass(?:hole)?s?|piss\w*|damn\w*|wtf|bloody)\b"
ASKS = r"(?i)\b(?:should|please|pls|plz|kindly|wish|must|needs? (?:to|more|an?)|would (?:be|like|love)|could do with)\b"
