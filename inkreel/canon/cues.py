"""Phrases that show how a sentence is meant. They are matched without case or accents."""

import re

from inkreel.canon.words import fold_text


class CuePhrases:
    """Phrases to look for. Each argument holds patterns of whole words, parted by `|` or lines."""

    def __init__(self, english: str, czech: str) -> None:
        english, czech = (re.sub(r"\s*\n\s*", "|", text.strip()) for text in (english, czech))
        self._english = re.compile(rf"\b(?:{english})\b")
        self._czech = re.compile(rf"\b(?:{czech})\b")

    def is_in(self, text: str, language: str) -> bool:
        return bool((self._czech if language == "cs" else self._english).search(fold_text(text)))

    def is_in_value(self, value: str, language: str) -> bool:
        """Like `is_in`, but look for English too: models often give that for a Czech text."""
        return self.is_in(value, language) or (language == "cs" and self.is_in(value, "en"))


DREAM = CuePhrases(
    r"""(in|into) (the|a|an|her|his|my|their|that|this)( \w+)? (dream|nightmare|vision|delirium)s?
    dream(ed|t|ing)|dreams (that|of)|imagin(ed|es|ing)|hallucinat\w+|daydream\w*|pictured""",
    r"""ve? (\w+ )?(snu|snech|videni|nocni mure|blouzneni|predstavach)|snil[aoi]?|blouznil\w*
    zdalo se (mu|ji|mi|jim|\w+ovi)|se (mu|ji|mi|jim|\w+ovi) (\w+ )?zdalo|predstav(il|oval)a? si
    si predstav(il|oval)a?""",
)
BELIEF = CuePhrases(
    r"""(?<!not )believ(ed|es|ing)(?! (her|his|their) )|(thought|thinks?) (that|he|she|they|him|it)
    (was|were|is|are) (said|thought|sure|certain|convinced|reported)|rumou?r(s|ed)?|gossip
    (people|they|some|everyone|folk) (said|say|thought)|word was|supposedly|allegedly|reportedly
    presumed|assumed|suspected|supposed that|according to|legend (had|has|said|says)|pretend\w*
    wished|wondered (if|whether)|feared (that|he|she)|if only|what if|posing as|passed \w+self off
    disguis\w+|wig|contact lenses|(under|with) (the|a) glamour""",
    r"""pry|udajne|veril[aoi]?,? ze|veri,? ze|mysl(el[aoi]?|i) si|si mysl(el[aoi]?|i)|domnival\w*
    mysl(el[aoi]?|i), ze|(rikalo|rika|povidalo|povida|proslychalo|proslycha|septalo|tradovalo) se
    se (rikalo|povidalo|proslychalo|tradovalo)|podle (povesti|legendy|klepu)|povazoval\w* za
    predstiral\w*|kdyby|kez|vydaval\w* se za|se vydaval\w* za|prevlek\w*|prestrojen\w*
    paru[kc]\w+""",
)
HEARSAY = CuePhrases(
    r"""(said|says|told \w+|swore|insisted|heard|wrote) (that|s?he (was|had)|they (were|had))
    claim(ed|s|ing) (that|to|s?he|they)|lied|(the|her|his) (letter|note|diary) (said|read|ran)
    in (the|her|his|a|that)( \w+)? (letter|diary|journal|will|recording)|on the (tape|recording)""",
    r"""(rekl|rikal|prisahal|slysel|psal|napsal|vypravel)[aoi]?( \w+)?, ze|tvrdil[aoi]?|tvrdi
    (za)?lhal[aoi]?|ve? (\w+ )?(dopise|dopisu|deniku|zaveti)|(z|na) nahrav[kc]\w+""",
)
MEMORY = CuePhrases(
    r"""remember(ed|s|ing)|recall(ed|s|ing)|recollect\w+|in (\w+ )?memory|memory of|thought back
    (years|months|winters|summers) (before|earlier|ago)|long ago|back then|flashback|used to
    as a (child|boy|girl)|in (her|his) youth|in the (\w+ )?(photograph|photo|portrait)
    when s?he was (young|little|small|alive|a (child|boy|girl))""",
    r"""vzpom(n|in|en)\w+|(pamatoval|vybavil|vybavoval)[aoi]?|pred (\w+ )?lety|kdysi|tehdy, kdyz
    jako (dite|kluk|chlapec|holcicka)|v (detstvi|mladi)|zamlada|zaziva
    na (\w+ )?(fotografii|fotce)""",
)

# These are looked for in a claim's own value and quotation.
DISGUISE = CuePhrases(
    r"disguis\w+|wigs?|lenses|contacts|glamour|illusion|(looked|seemed|appeared) (almost|nearly)",
    r"prevlek\w*|prestrojen\w*|paru[kc]\w+|cock(y|ami|am)|iluz\w+",
)
TEMPORARY_COLOUR = CuePhrases(
    r"(red|pink) (with|from) \w+|red[ -]rimmed|bloodshot",
    r"(cerven|rud|zarudl)\w+ (od \w+|placem|unavou)",
)
GROWN = CuePhrases(r"grown|as an? (adult|man|woman)", r"dospel\w+|vyrostl\w?")
CHANGE = CuePhrases(
    r"""dyed?|dyeing|bleached|henna\w*|(re)?painted|no longer|transform\w+|gr[ae]y(ed|ing)|whitened
    (turn(ed|ing|s)|gone|went|going|faded to|bec[ao]me) (white|gr[ae]y|silver|black|red)(?! eyes)
    (turned|changed|made) (\w+ )?into|with age|(had|has) grown|grew (to|taller)|rebuilt|reforged
    renamed|newborn|married name|new (name|capital)|now (white|gr[ae]y|silver)
    (white|gr[ae]y) now""",
    r"""(o|na|pre|od)barv\w+|barven\w+|zbelel\w*|zesediv\w+|zesedl\w*|prosediv\w+|(pro|z)menil\w* se
    se (pro|z)menil\w*|promenen\w*|pre(trel|tren|malov|stav|kov|jmenov)\w*|vyrostl\w* (na|o)
    uz ne\w+
    novorozen\w*|provdan\w+|starim|vekem""",
)
DEATH = CuePhrases(
    r"""dead|died|dies|deceased|perished|slain|drowned|executed|hanged|beheaded|passed away|lifeless
    (?<!\w )(death|buried|a corpse|corpse)|(killed|murdered|assassinated)(?= (by|in|at|on)\b|\W*$)
    (not|no longer) (alive|living)|to death""",
    r"""mrtv(y|a|e|i|ola)|mrtev|(ze|u)mrel[aoi]?|zemre|po smrti|zahynul\w?|skonal\w?|zesnul\w+|smrt
    zabit[ay]?|zavrazden[ay]?|popraven[ay]?|utonul\w?|utopen[ay]?|utopila? se|obesen[ay]?|nezije
    neboztik|neboztka|pohrben[ay]?|padl\w? v (boji|bitve)""",
)
NOT_QUITE_DEAD = CuePhrases(
    r"""(nearly|almost|half|not|never|good as|left for|play\w*)[ -](dead|died|drowned|killed)
    (near|close to|scared to|bored to|sentenced to|condemned to|escaped) death|(would|will) die
    dead (tired|drunk|asleep|set|calm|serious|inside|to)|(presumed|believed|thought|feared) dead
    rumou?red|supposedly|apparently|reportedly|missing,""",
    r"""(skoro|temer|malem|napul|jako|neni|nebyl\w?) (\w+ )?(mrt\w+|zemrel\w?|umrel\w?|utonul\w?)
    pry|udajne|zdanlive|povazovan\w*|na smrt|nezvestn\w+""",
)
LIFE = CuePhrases(r"alive|living|lives|surviv\w+", r"ziv[ya]?|nazivu|zije|prezil\w?")
REVIVAL = CuePhrases(
    r"""resurrect\w+|reviv(ed|al)|reanimated|reborn|from the dead|back to life|resuscitated
    (fake|feign|stage)d? (\w+ ){0,2}death|death (was|had been) (faked|staged)
    had (survived|not died)""",
    r"""vzkris\w+|oziv(en|il)\w*|o(b)?zil\w?|z mrtvych|znovuzrozen\w*|zmrtvychvst\w+
    (predstir|fingov|zinscenov)\w+ (\w+ ){0,2}smrt""",
)
UNDEAD = CuePhrases(
    r"""ghost(?! of a)|spirit|spectre|specter|phantom|apparition|wraith|undead|vampire|zombie
    revenant""",
    r"duch(a|em)?|prizrak\w*|zjeveni|nemrtv\w+|upir\w*|strasidl\w+",
)
REMAINS = CuePhrases(
    r"""body|corpse|remains|bones|ashes|grave\w*|tomb|crypt|coffin|bier|shroud\w*|buried|funeral
    pyre
    cemetery|churchyard|morgue|mortuary|laid|lay(?! (down|awake))|lies|lying|carried (him|her)
    was (carried|found|brought)|portrait|statue|photograph|heaven|afterlife|underworld""",
    r"""tel[oae]|telem|mrtvol\w+|ostatk\w+|kosti|popel\w*|hrob\w*|krypt\w+|rak(ev|v\w+)|rubas\w*
    pohr(b|eb)\w*|pochov\w+|hrbitov\w*|marnic\w+|lez(el\w?|i)|ulozili|odnesli|odpociva\w*|portret\w*
    soch\w+|podsveti|na marach""",
)
EARLIER = CuePhrases(
    r"""had (\w+ly |once |always |often |never )?(\w+e[dn]|said|told|made|built|sung|left)
    once|last (words|wish)|dying|before (s?he died|(her|his) death)|letter|diary|recording
    echoed""",
    r"""\w+avaval\w?|rikaval\w?|kdysi|pred (svou )?smrti|posledni (slova|prani)|dopis\w*|denik\w*
    nahrav[kc]\w+|nez (zemrel|umrel)\w?""",
)
LOSS = CuePhrases(
    r"lost|loses|loss|amputat\w+|severed|missing|(cut|taken|torn|hacked|bitten|blown) off",
    r"(prisel|prisla|prijde) o|ztra[tc]\w+|amput\w+|u(sek|riz|rez|tn|tat|trh|trz)\w+|chyb\w+|bez",
)
PROSTHESIS = CuePhrases(
    r"""stump|hook|prosthe\w+|wooden|mechanical|artificial|metal|iron|silver|phantom|regr[eo]wn?
    restored|empty sleeve|no longer|remaining""",
    r"pahyl\w*|hak\w*|protez\w+|dreven\w+|mechanick\w+|umel\w+|zelezn\w+|fantom\w+|dorostl\w*",
)
LEARNING = CuePhrases(
    r"""(?<!never )(?<!not )(learn(ed|t|s|ing)|taught)|lessons?|regained|restored|cured|healed
    at last|finally|by now|first time|no longer|again""",
    r"nauci\w+|ucil\w?|vratil\w?|vylec\w+|uzdrav\w+|konecne|poprve|znovu|opet|uz",
)
NO_BLOOD_KIN = CuePhrases(
    r"""half|step\w*|foster|adopt\w+|sworn|in[ -]law|in arms|like a|blood[ -]brother|newborn|baby
    secret|long[ -]lost|never known|was born|surviving""",
    r"nevlastn\w+|adopt\w+|jako|novorozen\w*|narodil\w?|tajn\w+|ztracen\w+|radov\w+",
)
NOT_A_FULL_COUNT = CuePhrases(
    r"months?|weeks?|days?|had been|when|looked|felt|seemed|left|living|surviving|remaining",
    r"mesic\w*|tydn\w+|dn[iuy]|kdyz|vypadal\w?|pripadal\w?|zbyl\w*|zbyval\w*|zustal\w*",
)
