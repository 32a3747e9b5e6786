"""Empty texts, non-answers and other languages. All texts are model-written."""

import pytest

from onsi.text.language import Status, statuses
from onsi.text.tokens import tokenize

CASES = {
    Status.EMPTY: ["", "  \n\t", "\u00a0"],
    Status.NON_ANSWER: ["N/A", "None", "NA", "nothing to add", "Did not answer", "-", "...", "👍", "No\n\nn/a", "10"],
    Status.OK: [
        "Good",
        "No parking",
        "No value",
        "No complaints",
        "Nothing was clean",
        "gud servise n nice staf",
        "Excelent hospitl",
        "Dr Anil Das ortho opd excellent",
        "Thanks to Sunita di, Rakesh bhai and all staffs",
        "Kindly do the needful",
        "Very good behaviour of sisters, accha hospital",
        "Loved the crème brûlée",
        "Chili con carne",
        "Hotel in Los Angeles",
        "Café",
        "Dr Yang rude",
        "Great lo mein",
        "Nurse Mala helpful",
        "Tasty pad thai, tom yum, nasi goreng",
        "Thanks Dr Priyadarshini Mohapatra",
        "wouldnÃ\x83Â£Ã\x82Â£Ã\x83Â¢Ã\x82Â¢Ã\x83Â£Ã\x82Â¢Ã\x83Â¢Ã\x82Â\x99t load",
        "Great food at 大三元",
        "ｇｏｏｄ ａｐｐ",
    ],
    Status.NOT_ENGLISH: [
        "Muy bueno",
        "El personal no me ayudó y el hotel estaba sucio",
        "Hotel limpio y personal amable",
        "Le service est lent mais la chambre est propre",
        "Personnel agréable, bon restaurant",
        "Das Personal war nett, aber das Hotel ist alt",
        "Super Service, gerne wieder",
        "O hospital é bom e a comida também",
        "Ottimo hotel, personale gentile",
        "Aplikasi ini bagus tapi sering error",
        "Doctor time pe nahi aata hai",
        "Hospital ka staff bahut accha hai",
        "Het hotel was niet schoon",
        "Khách sạn rất sạch sẽ và đẹp",
        "Henkilökunta oli ystävällistä ja huone siisti mutta aamiainen kallis",
        "Очень хороший отель",
        "服务很好",
        "とても良いホテルでした。wifi も速い",
        "الخدمة ممتازة",
        "बहुत अच्छा hospital है",
    ],
}


@pytest.mark.parametrize("status", CASES)
def test_statuses(status):
    texts = CASES[status]
    assert dict(zip(texts, statuses(tokenize(texts)).tolist(), strict=True)) == dict.fromkeys(texts, status)


def test_no_texts():
    assert statuses(tokenize([])).tolist() == []
