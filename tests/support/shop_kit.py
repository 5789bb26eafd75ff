"""A book whose later chapters hold facts that no visitor may learn early."""

from operations.access.visitors import Visitor
from operations.publishing.releases import publish_chapters
from operations.wiki.reader_progress import ReaderProgress
from tests.support.canon_kit import Canon

CHAPTERS = (
    "Ilka's eyes were grey.\n\nShe kept the lighthouse with Old Brann, and fed the gulls herring.",
    "Ilka found the brass key under the zeppelin.\n\nOrsolya watched her from the pier.",
    "Old Brann was poisoned with foxglove.\n\nNobody rang the bell.",
)
LATER, UNPUBLISHED = "zeppelin", "foxglove"


class Shop(Canon):
    def stocked(self):
        self.add_book(*CHAPTERS)
        self.claim(
            ("Ilka", "eye colour", "grey", 1),
            ("Ilka", "owns", f"the key from the {LATER}", 2),
            ("Old Brann", "cause of death", UNPUBLISHED, 3),
        )
        self.claim(("Orsolya", "habit", "watching", 2), quote="Orsolya watched her from the pier.")
        publish_chapters(self.workspace, "tale", [1, 2])
        return self

    def visitor(self, session="a", address="198.51.100.1"):
        return Visitor(self.workspace, session, address)

    def reach(self, chapter):
        return ReaderProgress(self.book, self.book, chapter)
