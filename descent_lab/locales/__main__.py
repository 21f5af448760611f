"""Add new messages to each catalogue, and drop those that are gone: `make messages`."""

from io import BytesIO

from babel.messages.pofile import read_po, write_po

from descent_lab.locales import source_messages
from descent_lab.messages import LOCALES

for path in LOCALES.glob("*.po"):
    catalogue = read_po(BytesIO(path.read_bytes()))
    catalogue.update(source_messages(), no_fuzzy_matching=True, update_creation_date=False)
    with path.open("wb") as file:
        write_po(file, catalogue, width=110, ignore_obsolete=True)
