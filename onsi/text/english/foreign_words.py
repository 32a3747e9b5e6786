"""Very common words of other languages in Latin script, which English reviews hardly use. Model-written lists."""

_BY_LANGUAGE = {
    "Spanish": """
        una unos que en es está esta estaba están fue muy pero porque por como cuando todo todos nada mucho mucha
        muchas más bien bueno buena buenos buen malo mala excelente gracias tiene tengo puedo puede quiero hace
        también sus nos sí esto eso este hola mejor encanta gusta aplicación aplicacion atención atencion servicio
        habitación comida limpio lugar pésimo
        sucio amable caro ubicación desayuno habitaciones nunca siempre pesimo cuenta
    """,
    "French": """
        une est sont était étaient très tres trop pas je j'ai c'est n'est qu'il nous vous ils elle avec dans sur mais
        qui que ce cette ces mon mes tous bien bonne beaucoup merci rien peu aussi été fait chambre accueil séjour
        mauvais j'aime j'adore l'application suis depuis génial nul
        agréable propre sympa équipe déçu à où ça
    """,
    "German": """
        und ist sind waren nicht sehr ein eine einen einem einer ich wir sie es mit für auf aus bei zu zum zur auch
        aber oder nur noch schon wie wenn kein keine alles immer leider nett freundlich sauber schlecht danke zimmer
        essen haben habe wird wurde kann mehr wieder sich mir uns gute guter gutes schön
    """,
    "Portuguese": """
        uma não nao muito muita é foi são tem com meu minha eu você ele ela isso mais tudo bom boa ótimo otimo ótima
        otima ruim obrigado obrigada gostei adorei atendimento aplicativo estava quarto péssimo
    """,
    "Italian": """
        gli che è molto della delle dei nel nella sono ottimo ottima buono buona bello anche tutto questo questa
        grazie personale posizione pulito abbiamo più
    """,
    "Dutch": "het een ik niet zijn voor naar erg zeer goed maar ook wij mooi leuk geen deze lekker",
    "Indonesian and Malay": """
        yang ini itu tidak tak gak nggak saya aku kami kita sangat banget sekali bagus baik dengan untuk dari ada
        sudah udah bisa tapi karena juga lagi kenapa tolong terima kasih mantap aplikasi aplikasinya nya yg saja aja
        akun buat suka jadi keren pelayanan ramah bersih kamar mau selalu tiktoknya padahal jelek
    """,
    "Hindi and Urdu": """
        hai hain hei achhe acche badhiya bahat kaam karke kardo hoga hota hone unka uska iska humko hame muje pe sahi
        theek thik naam nahi nahin nhi nehi bahut bohot bahot bhut bohat boht acha accha achha achi acchi achhi ka ki
        ke ko mein mera meri mujhe aap apna yeh yaha yahan woh kuch kya kyu kyun aur bhi toh kar karo karte karta
        karna kare kiya raha rahi rahe hoti hua gaya diya liye sab sabse bekar bakwas ghatiya bilkul lekin bohut jata
        jyada zyada wala wale
    """,
    "Tagalog": "mga ako ko ito naman lang kasi yung pero talaga maganda ganda salamat sobrang",
    "Turkish": "bir çok cok için ama değil güzel guzel iyi kötü uygulama gibi daha harika yok",
    "Polish and Czech": "nie jest się bardzo że jak czy polecam dobry jsem není velmi jako",
    "Scandinavian": "och og är ikke inte att jag jeg på mycket meget veldig",
    "Romanian": "și foarte este pentru sunt",
    "Swahili": "kwa sana nzuri lakini mimi",
}

FOREIGN_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())

# These also turn up in English: in names, in dishes, as slips, or as rare words.
PARTICLES = frozenset(
    """
    ache ang au aux bon bu con da dan das de del dem den der des di dos du el em et favor ga ho hu hum hy il koi la
    las le les lo los mai mas mere mi ne ng nu o os para po pour sa se si som su tha thi tout um un ve von wo y ya ye
    yo
    """.split()
)
