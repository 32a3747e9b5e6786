"""What English must be told from. The lists are model-written."""

# The widely written languages in Latin script. Rarer ones would draw names and misspellings to them.
LANGUAGES = "es fr de pt it nl id ms tl tr pl cs sk hr hu ro sv da no fi vi sw".split()

# The model cannot judge a review of two or three words, so these are the commonest in such reviews.
_SHORT_REVIEWS = """
    muy bueno buena buen malo mala excelente gracias todo bien encanta gusta mucho pésimo
    très trop merci beaucoup bonne génial nul mauvais j'adore j'aime c'est agréable
    sehr nicht danke schlecht alles schön gerne wieder
    muito não ótimo otimo ótima ruim bom boa obrigado gostei adorei péssimo
    molto ottimo ottima buono bello grazie tutto
    erg goed niet mooi leuk lekker
    sangat bagus baik banget sekali mantap keren suka tidak saya terima kasih
    maganda ganda salamat çok güzel iyi kötü harika bardzo polecam
"""
# The model knows Hindi and Urdu only in their own scripts.
_HINDI_AND_URDU = """
    hai hain hei nahi nahin nhi nehi bahut bohot bahot bhut bohat boht bohut acha accha achha achi acchi achhi achhe
    acche badhiya sahi theek thik bekar bakwas ghatiya bilkul jyada zyada ka ki ke ko pe mein mera meri mujhe muje aap
    apna humko hame unka uska iska yeh yaha yahan woh kuch kya kyu kyun aur bhi toh lekin sab sabse wala wale liye
    kaam naam kar karo karte karta karna kare karke kardo kiya raha rahi rahe hoga hota hoti hua gaya diya jata
"""

FOREIGN_WORDS = frozenset((_SHORT_REVIEWS + _HINDI_AND_URDU).split())
