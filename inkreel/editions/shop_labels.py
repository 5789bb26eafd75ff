"""What the public pages say, in the language of the book that they show."""

from dataclasses import dataclass

from inkreel.manuscripts.labels import LabelKind, read_label


@dataclass(frozen=True)
class ShopLabels:
    bookstore: str = "Bookstore"
    empty: str = "Nothing is published yet"
    book: str = "Book {}"
    chapter: str = "Chapter {}"
    chapters: str = "Chapters: {}"
    minutes: str = "{} min"
    start: str = "Start reading"
    previous: str = "Previous"
    next: str = "Next"
    have_read: str = "I have read this"
    watch: str = "Watch on YouTube"
    wiki: str = "Wiki"
    pages: str = "Pages"
    series: str = "Series"
    reached: str = "I have read as far as"
    nothing_yet: str = "Nothing yet"
    no_spoilers: str = "Nothing here goes beyond what you have read."
    no_pages: str = "No pages this early in the story"
    no_such_page: str = "There is no such page, or not this early in the story"
    say_how_far: str = "Say how far you have read, and more appear."
    search: str = "Search"
    nothing_found: str = "Nothing found"
    linked_from: str = "Pages that lead here"
    ask: str = "Ask Vega"
    ask_here: str = "Ask about what you have read"
    questions_kept: str = "The author can read the questions, but not who asked."
    looking: str = "Vega is looking it up"
    too_long: str = "A question needs words, and can have {} characters at most."
    too_many: str = "That is many questions for one hour. Please ask again later."
    character: str = "Characters"
    place: str = "Places"
    item: str = "Things"
    faction: str = "Groups"
    topic: str = "Topics"
    sign_in: str = "Sign in"

    def under_title(self, title: str, number: int) -> str:
        """Return the chapter's number in words, unless its title says it already."""
        label = read_label(title)
        is_in_title = label.kind in (LabelKind.CHAPTER, LabelKind.NUMBER) and label.number == number
        return "" if is_in_title else self.chapter.format(number)


_CZECH = ShopLabels(
    bookstore="Knihkupectví",
    empty="Zatím nic nevyšlo",
    book="Kniha {}",
    chapter="Kapitola {}",
    chapters="Kapitol: {}",
    start="Začít číst",
    previous="Předchozí",
    next="Další",
    have_read="Mám přečteno",
    watch="Přehrát na YouTube",
    pages="Stránky",
    series="Série",
    reached="Naposledy přečteno",
    nothing_yet="Zatím nic",
    no_spoilers="Nic tu nepředbíhá to, co máte přečteno.",
    no_pages="Takhle brzy v příběhu tu ještě nic není",
    no_such_page="Taková stránka tu není, nebo přijde až později v příběhu",
    say_how_far="Zvolte, kam jste dočetli, a stránky přibudou.",
    search="Hledat",
    nothing_found="Nic se nenašlo",
    linked_from="Stránky, které sem vedou",
    ask="Zeptejte se Vegy",
    ask_here="Zeptejte se na to, co jste přečetli",
    questions_kept="Autor uvidí otázky, ale ne, kdo se ptal.",
    looking="Vega to hledá",
    too_long="Otázka potřebuje slova a smí mít nejvýše {} znaků.",
    too_many="Na jednu hodinu je to hodně otázek. Zkuste to prosím později.",
    character="Postavy",
    place="Místa",
    item="Předměty",
    faction="Skupiny",
    topic="Témata",
    sign_in="Přihlásit se",
)


def shop_labels_for(language: str) -> ShopLabels:
    return _CZECH if language == "cs" else ShopLabels()
