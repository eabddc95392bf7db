"""Looking at the cells of a MemoryBook, whose headers are in the first row."""


def header_of(book, title):
    """Each column's number by its name. Empty if there is no such sheet."""
    return {name: column for column, name in book.sheets.get(title, {1: {}})[1].items()}
