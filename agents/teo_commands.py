"""Parsing the owner's message to Teo without a model: its language, command and intent."""

import re
from dataclasses import dataclass
from itertools import product

from inkreel.manuscripts.lines import fold

_VERBS = {
    "produce": "produce|vyrob",
    "write": "write(?: the next chapter(?: of)?)?|napiš(?: další kapitolu(?: knihy)?)?",
    "lock": "lock|zamkni",
    "publish": "publish|zveřejni|publikuj",
    "retry": "retry(?: run)?|zopakuj(?: běh)?",
    "episode": "episode|epizoda",
}
_NUMBER = r"(?:(?:chapter|kapitolu) )?(?P<number>\d+)"
_BOOK = r"(?P<book>[^?]+?)"
_ARGUMENTS = (
    "",
    f" {_NUMBER}",
    f" {_NUMBER} (?:of|in|knihy|z) {_BOOK}",
    f" {_BOOK}(?:,? {_NUMBER})?",
)

# The patterns below are matched against folded text, as Czech is often typed without accents.
_YES = "yes|yeah|ok|okay|go ahead|ano|jo"
_VERBS_BY_COMMAND = {
    ("lock BOOK {}", "zamkni KNIHA {}"): r"lock|u?zamkn(i|es|out)|u?zamcit|u?zamkla?",
    ("publish BOOK {}", "zveřejni KNIHA {}"): r"publish|zverejni[stl]?|publik(uj|ujes|ovat)",
    ("retry RUN", "zopakuj BĚH"): r"retry|zopak(uj|ujes|ovat)",
    ("write BOOK", "napiš KNIHA"): r"write|napis(es)?|napsat",
    ("produce BOOK {}", "vyrob KNIHA {}"): r"produce|narrate|render|make an episode|"
    r"vyrob(it|is|il)?|(udel|namluv)(ej|as|at|it|is)?|vytvor(it|is)?",
}
"""The verbs that ask for a kind of work, by the English and Czech command that starts it."""
_REQUEST = (
    rf"^({_YES})\b|\b((can|could|would|will) (you|we)|please|lets|i (want|need)|id like|"
    r"start|approve|do it|muz(es|ete|eme)|mohla? by(s|ste)|prosim|chci|chtela? bych|potrebuj[iu]|"
    r"spust(it|is)?|schval(it|is)?)\b|\b(chapter|kapitolu) \d"
)
_CZECH = (
    r"\b(ano|jo|ahoj|jak|co|je|mi|bys|bych|byste|muz(es|ete|eme)|prosim|chci|potrebuj[iu]|"
    r"(kapitol|knih|epizod|vyrob|napis|napsa|u?zamk|zverejn|publik|zopak|udel|spust|schval)\w*)\b"
)
_ENGLISH = r"\b(you|the|of|is|please|chapters?|produce|write|lock|publish|retry)\b"


@dataclass(frozen=True)
class OwnerRequest:
    message: str

    @property
    def language(self) -> str:
        """`cs` or `en`, by words and not by accents: an English request may name a Czech book."""
        words = fold(self.message)
        return "cs" if len(re.findall(_CZECH, words)) > len(re.findall(_ENGLISH, words)) else "en"

    @property
    def is_a_yes(self) -> bool:
        return bool(re.fullmatch(_YES, fold(self.message)))

    @property
    def command(self) -> tuple[str, str, str] | None:
        """The tool, book and number, if the message is a command. A question never is."""
        message = " ".join(self.message.lower().split())
        for (tool, verb), arguments in product(_VERBS.items(), _ARGUMENTS):
            if match := re.fullmatch(f"(?:please |prosím,? )?(?:{verb}){arguments}[.!]?", message):
                groups = match.groupdict()
                return tool, (groups.get("book") or "").strip("“”„\"'"), groups.get("number") or ""
        return None

    @property
    def suggested_command(self) -> str | None:
        """The command that would start the work which the message mentions."""
        words = fold(self.message)
        number = re.search(r"\b\d{1,4}\b", words)
        for (english, czech), verbs in _VERBS_BY_COMMAND.items():
            if re.search(rf"\b({verbs})\b", words):
                command = czech if self.language == "cs" else english
                return command.format(number[0] if number else 3)
        return None

    @property
    def may_ask_for_work(self) -> bool:
        return bool(self.suggested_command or re.search(_REQUEST, fold(self.message)))
