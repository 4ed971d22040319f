"""Every message has its three translations. `make messages` lists those missing."""

import re

import pytest
from support import catalogues
from support.catalogues import TRANSLATED, fields, forms

COMMAND = re.compile(r"`terriscan [^`]*`|(?<![\w-])--[a-z-]+")


@pytest.fixture(scope="module")
def messages():
    return [message.id for message in catalogues.extract() if message.id]


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated(messages, language):
    catalogue = catalogues.read(language)
    done = {m.id for m in catalogue if m.id and all(forms(m.string)) and not m.fuzzy}
    assert len(messages) > 1500
    assert [message for message in messages if message not in done] == []
    assert done - set(messages) == set(), "run `make messages`"


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_keeps_the_fields_and_commands(language):
    catalogue = catalogues.read(language)
    assert "Model-translated" in catalogue.header_comment
    for message in (*catalogue, *catalogue.obsolete.values()):
        english = forms(message.id)[-1]
        for text in filter(None, forms(message.string)) if english else ():
            assert fields(text) == fields(english), english
            assert sorted(COMMAND.findall(text)) == sorted(COMMAND.findall(english)), english
