"""Text from users' files, made safe to show."""


def plain(text: object) -> str:
    """One line, with nothing left in it that a terminal or the overlay would obey."""
    return "".join(letter if letter.isprintable() else "?" for letter in str(text))
