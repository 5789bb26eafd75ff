"""Series, books and chapters: importing, editing and history."""
