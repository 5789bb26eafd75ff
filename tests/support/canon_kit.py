"""A book with the author's own claims, and no language model."""

from inkreel.settings import Settings
from models.queries.books import add_chapter, put_in_order, record_state
from models.queries.series import add_book
from models.workspace import Workspace
from operations.books.chapters import read_chapter, save_chapter
from operations.canon.claims import NewClaim, add_claims, list_claims
from operations.canon.findings import list_findings
from operations.workflows.lock import freeze_chapters
from operations.writing.prompt_inputs import preview_prompt
from tests.support.arthur_kit import block


class Canon:
    def __init__(self, home, **settings):
        self.workspace, self.book = Workspace(home, Settings(**settings)), "tale"

    def add_book(self, *chapters, slug="tale", language="en", series=""):
        with self.workspace.db.write() as session:
            book = add_book(session, slug, title=slug, language=language, series=series)
            rows = [add_chapter(session, book, "Title", text, "import") for text in chapters]
            put_in_order(session, book, rows)
            record_state(session, book, "Imported")
        freeze_chapters(self.workspace, slug, None)
        self.book = slug
        return self

    def claim(self, *claims, **more):
        """Each is (entity, predicate, value, chapter), and quotes its chapter's first paragraph."""
        new = [
            NewClaim(
                **{"entity": entity, "predicate": predicate, "value": value, "chapter": chapter}
                | {"quote": self.text(chapter).partition("\n")[0], **more}
            )
            for entity, predicate, value, chapter in claims
        ]
        return add_claims(self.workspace, self.book, new)

    def eyes(self, *colours, **book):
        """Tell Ilka's, one chapter for each colour."""
        self.add_book(*(f"Ilka's eyes were {colour}.\n\nRain fell." for colour in colours), **book)
        self.claim(*(("Ilka", "eye colour", colour, n) for n, colour in enumerate(colours, 1)))
        return self

    def text(self, number):
        return read_chapter(self.workspace, self.book, number).text

    def revise(self, number, text, lock=True):
        seen = read_chapter(self.workspace, self.book, number)
        save_chapter(self.workspace, seen, title=seen.title, markdown=text)
        freeze_chapters(self.workspace, self.book, [number] if lock else [])

    def findings(self, **options):
        return list_findings(self.workspace, self.book, **options)

    def claim_statuses(self):
        return [(s.claim.value, s.claim.standing) for s in list_claims(self.workspace, self.book)]

    def established(self, number):
        prompt = preview_prompt(self.workspace, self.book, number).prompt
        return [line[2:] for line in block(prompt, "established").splitlines()]
