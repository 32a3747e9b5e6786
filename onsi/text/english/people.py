"""Words that announce a person, and names that dictionaries take for something else. Model-written."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A name nearly always follows a title, whereas "the nurse" or "my daughter" mostly stands alone.
SHORT_TITLES = _words("dr drs mr mrs ms mx prof smt shri")
SHORT_RANKS = _words("sr rev fr capt col lt sgt")
TITLES = SHORT_TITLES | _words("miss sir madam")
BEFORE_NAME = (
    TITLES
    | SHORT_RANKS
    | _words("""doctor doctors doc nurse nurses sister sisters sis matron midwife mister dame professor officer pc
    captain chef waiter waitress receptionist manager driver agent host guide teacher dentist surgeon incharge staff
    daughter son wife husband partner mother mum mom father dad brother aunt uncle friend baby patient colleague
    named called name thanks regards especially specially""")
)
AFTER_NAME = _words("sir madam mam maam ma'am doctor sister nurse brother didi bhai bhaiya babu ji")
PARTICLES = _words("van von der den de la le da di du al el bin st")

# Names however they are typed, though a dictionary lists them as a place or a rare word.
NAMES = _words("""
    abdul adelaide aditya alexandria ali alexa amit ana anna annapurna anil asha austin baba barbie ben benedict
    beth bibi billy bobby bonnie brad bradley carl carol carolina charlie charlotte chelsea chris cindy colin dallas
    dan dana danny das davy denis dev devi devon dexter diana dipa donna durga eddy emma eric eva fanny florence gauri
    geeta georgia gita gloria hank hari harry helena henry indira jai jake jan jane jasmin jay jean jeff jenny
    jerry jess jessie jill jimmy jo joe joey john johnny jordan jose joseph josh judy julia justin kali kelly ken kent
    kim kiran kirk kris lakshmi laura lee leo lewis lila lincoln lisa liza logan louis lucy madison mala malik
    manas mara marc marcel maria martin mary matt maya megan mel mia mick mickey mike milan mina
    molly mona morgan murphy nancy neha nelson nick nina oliver orlando oscar pam patty paul peggy perry peter phoebe
    polly puja raj raja rajah ralph rama rana rani ravi regina rex rick rita roger roma romeo roy sally sam sami
    sana santos sara sen shahid shakti shankar sheikh sheila shiva sita smith sofia sonny steve sweety sydney tara
    ted terry tim timothy tina toby tom tommy tony troy uma vera veronica victor victoria virginia wright
""")
# Everyday words that are names when they have a capital, or stand beside a title or another name.
GIVEN_NAMES = _words("""
    amber angel basil bob buddy candy chuck cliff crystal daisy dale dawn dean dolly don drew earl faith fern frank
    gene ginger glen grace hazel heather holly iris ivy jack jade jasmine jolly joy lance lily marina mark max melody
    mercy miles olive pat pearl penny pinky poppy prince ray rob robin rose ruby sandy sherry sue sunny violet wade
    warren willow
""")
# Everyday words that are names only beside a title or another name.
WORD_NAMES = _words("""
    april archer august baker banks barber bell berry bill bird bishop black blessing bond booth brewer brooks brown
    burns bush butler carpenter carter chase cook cooper cross dash field fisher ford foster fox frost gardener gill
    gold grant gray green grey guy hall harper hill hood honey hope hunt hunter june king knight lamb lane love
    lucky marsh marshall mason may miller mills moon moss page pal panda park parker porter potter precious ram reed
    rice rich rout sharp shepherd singer snow stone summer swain swift turner walker ward waters weaver webb wells
    west wheeler white will winter wolf wood woods young
""")
# These follow a name with a capital of their own, and are no surname.
PLACES = _words("""
    hospital hospitals clinic centre center health medical care pharmacy surgery ward unit team floor campus college
    school university airport terminal international lounge club room suite class air airways airlines hotel inn
    resort restaurant bar cafe store shop market bank road street thank
""")
# Words that the dictionaries lack, or know only with a capital.
NEWER_WORDS = _words("""
    wifi wi fi covid corona ok okay okey info admin login logout signup username inbox offline emoji selfie vlog veg
    vegan spam tiktok tik tok tiktoker facebook instagram insta youtube whatsapp snapchat twitter gmail google amazon
    netflix uber paypal iphone ipad android samsung bluetooth airbnb starbucks icu opd ipd nicu ent ecg mri ivf gp
    usb atm sms otp vip asap idk omg lol pls plz pliz govt dept alot upto incharge ortho neuro gastro cardio physio
    chemo rehab lakh rupee euro barista latte jacuzzi airside landside dont didnt doesnt isnt wasnt werent arent
    cant wont wouldnt couldnt shouldnt havent hasnt hadnt thats whats gonna wanna cuz coz bcoz thanx christmas easter
    atleast everytime laggy aircon english british american indian asian european african australian canadian
    chinese japanese korean thai french german italian spanish greek turkish arabic mexican swiss hindi
""")
# Many names end so, and hardly any English word does.
NAME_ENDINGS = ("a", "i", "u", "esh", "osh", "eep", "hal", "hil", "jit")
# No name is likely to end so.
WORD_ENDINGS = tuple(
    """ing ings ed ally ely tly ully sly tion tions sion ness ment ments ful full less able ible ous ive ity ogy ist
    ists ism ize ise ical ic ics scopy tomy itis osis apy ance ence ship""".split()
)
