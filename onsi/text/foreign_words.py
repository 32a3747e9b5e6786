"""Very common words of other languages in Latin script that English reviews hardly use. The lists are model-written."""

_BY_LANGUAGE = {
    "Spanish": """
        el la los las un una unos del de que en es está esta estaba están fue muy pero porque por para con como cuando
        todo todos nada mucho mucha muchas más mas bien bueno buena buenos buen malo mala excelente gracias tiene tengo
        puedo puede quiero hace también se su sus lo le les mi yo nos ya sí esto eso este hola mejor encanta gusta
        aplicación aplicacion atención atencion servicio habitación comida limpio lugar pésimo pesimo cuenta favor y
    """,
    "French": """
        le les des du une et est sont était étaient très tres trop pas ne je j'ai c'est n'est qu'il nous vous ils elle
        avec dans sur pour mais qui que ce cette ces au aux mon mes tout tous bien bon bonne beaucoup merci rien peu
        aussi été fait chambre accueil séjour mauvais j'aime j'adore l'application suis depuis génial nul
    """,
    "German": """
        der das den dem und ist sind waren nicht sehr ein eine einen einem einer ich wir sie es mit für auf aus bei von
        zu zum zur auch aber oder nur noch schon wie wenn kein keine alles immer leider nett freundlich sauber schlecht
        danke zimmer essen haben habe wird wurde kann mehr wieder sich mir uns gute guter gutes schön
    """,
    "Portuguese": """
        o os um uma da das dos em não nao muito muita é foi são tem com meu minha eu você ele ela isso mais tudo bom
        boa ótimo otimo ótima otima ruim obrigado obrigada gostei adorei atendimento aplicativo estava quarto péssimo
    """,
    "Italian": """
        il gli di che è molto della delle dei nel nella sono ottimo ottima buono buona bello anche tutto
        questo questa grazie personale posizione pulito abbiamo più
    """,
    "Dutch": "het een ik niet zijn voor naar erg zeer goed maar ook wij mooi leuk geen deze zijn lekker",
    "Indonesian and Malay": """
        yang dan di ini itu tidak tak gak nggak ga saya aku kami kita sangat banget sekali bagus baik dengan untuk dari
        ada sudah udah bisa tapi karena juga lagi kenapa tolong terima kasih mantap aplikasi aplikasinya nya yg saja aja
        akun buat suka jadi keren pelayanan ramah bersih kamar mau selalu tiktoknya padahal jelek
    """,
    "Hindi and Urdu": """
        hai hain hy hei nahi nahin nhi nehi bahut bohot bahot bhut bohat boht acha accha achha achi acchi achhi ache
        ka ki ke ko se ne mein mai mera meri mere mujhe hum aap apna yeh ye ya yaha yahan woh wo koi kuch kya kyu kyun
        aur bhi toh tha thi kar karo karte karta karna kare kiya raha rahi rahe hota hoti hua gaya diya liye sab sabse
        bekar bakwas ghatiya bilkul lekin bohut ho hu jata jyada zyada wala wale
    """,
    "Tagalog": "ang ng mga ako ko sa ito naman lang kasi po yung pero talaga maganda ganda salamat sobrang",
    "Turkish": "ve bir bu çok cok için ama değil güzel guzel iyi kötü uygulama gibi daha harika yok",
    "Polish and Czech": "nie jest się bardzo że jak czy polecam dobry jsem není velmi jako",
    "Scandinavian": "och og är ikke inte att jag jeg på mycket meget veldig som",
    "Romanian": "și si foarte nu este pentru sunt",
    "Swahili": "kwa sana nzuri lakini mimi",
}

FOREIGN_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
