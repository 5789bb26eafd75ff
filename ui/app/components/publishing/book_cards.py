"""Published books, as cards."""

from inkreel.editions.shop_labels import shop_words
from operations.publishing.shop import PublicSeries
from ui.app.components import layout, text


def shelf(series: PublicSeries) -> None:
    for book in series.books:
        words = shop_words(book.language)
        with layout.row_card(f"public-{book.slug}", is_link=True):
            layout.cover(book.cover, book.title, 72)
            with layout.stacked():
                layout.link("volume", book.title, book=book.slug)
                place = "" if series.is_single_book else words.book.format(book.position)
                text.note(book.author, place, words.chapters.format(len(book.chapters)))
                text.note(book.blurb, short=True)
