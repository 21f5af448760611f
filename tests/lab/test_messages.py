"""Every message is in the catalogue, and is translated."""

import ast
import re
from io import BytesIO
from string import Formatter

from babel.messages.pofile import read_po

from descent_lab.locales import source_messages
from descent_lab.messages import LOCALES, Message, Plural, speaking
from descent_lab.teaching.samples import APP_FOLDER

CHINESE = read_po(BytesIO((LOCALES / "zh.po").read_bytes()))
SAME_IN_CHINESE = {"AdaGrad", "Adam", "R²", "RMSProp"}


def first(text):
    return text if isinstance(text, str) else text[0]


def fields(text):
    return {(name, form) for _literal, name, form, _conversion in Formatter().parse(text) if name}


def test_every_message_in_the_source_is_a_literal_that_babel_finds():
    found = {first(message.id) for message in source_messages()}
    for path in [*APP_FOLDER.glob("descent_lab/**/*.py"), *APP_FOLDER.glob("pages/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))) if path.name != "messages.py" else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in {
                "_",
                "Message",
                "Refusal",
                "Plural",
                "ngettext",
            }:
                assert getattr(node.args[0], "value", None) in found, f"{path.name}:{node.lineno}"


def test_the_catalogue_holds_just_the_messages_of_the_source():
    assert {message.id for message in CHINESE} == {message.id for message in source_messages()}, (
        "make messages"
    )


def test_every_message_is_translated_with_its_own_placeholders():
    for message in CHINESE:
        if message.id:
            english, chinese = message.id[-1] if message.pluralizable else message.id, first(message.string)
            assert chinese, english
            assert not message.fuzzy, english
            assert fields(chinese) == fields(english), english
            assert re.search("[一-鿿：]", chinese) or english in SAME_IN_CHINESE, english


def test_a_message_is_translated_when_it_is_shown():
    rate, dropped = (
        Message("Learning rate"),
        Plural("{count:,} row was dropped.", "{count:,} rows were dropped.", 2),
    )
    with speaking("zh"):
        assert (str(rate), str(dropped)) == ("学习率", "已丢弃 2 行。")
    assert (str(rate), str(dropped)) == ("Learning rate", "2 rows were dropped.")
