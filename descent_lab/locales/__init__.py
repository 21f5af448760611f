"""The translations, and the way to find the messages that they must cover."""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file

from descent_lab.teaching.samples import APP_FOLDER

_KEYWORDS = {"_": None, "Message": None, "Refusal": None, "ngettext": (1, 2), "Plural": (1, 2)}


def source_messages() -> Catalog:
    """Every message in a checkout's source."""
    catalogue = Catalog(project="Descent Lab")
    for path in sorted([*APP_FOLDER.glob("descent_lab/**/*.py"), *APP_FOLDER.glob("pages/*.py")]):
        for _line, message, _comments, _context in extract_from_file("python", path, _KEYWORDS):
            catalogue.add(message)
    return catalogue
