import pickle
import re
from string import Formatter

import pytest

from embeddings import InputError
from embeddings.messages import LANGUAGES, Message, catalogue
from embeddings.paths import PACKAGE

SECTIONS = sorted(path.stem for path in (PACKAGE / "locales").glob("*.toml"))


@pytest.mark.parametrize("section", SECTIONS)
def test_every_text_has_both_languages_with_the_same_fields(section):
    for name, texts in catalogue(section).items():
        assert set(texts) == set(LANGUAGES), name
        es, en = ({field for _, field, _, _ in Formatter().parse(texts[each]) if field} for each in LANGUAGES)
        assert es == en, name


def test_every_key_in_the_source_exists():
    source = "".join(path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    used = set(re.findall(rf'"({"|".join(SECTIONS)})\.([a-z_]+)"', source))
    assert len(used) > 300
    assert [key for key in used if key[1] not in (*catalogue(key[0]), "data", "test", "jpg")] == []


def test_nouns_agree_with_their_count():
    assert Message("photo_tab.waiting", photos=1200, products=1).say("en") == "1,200 photos of 1 product"
    assert Message("photo_tab.waiting", photos=1, products=0).say("es") == "1 foto de 0 productos"


def test_an_error_survives_pickling_in_both_languages():
    error = pickle.loads(pickle.dumps(InputError("hub.bad_id", repo="x")))
    assert "owner/name" in str(error) and "dueño/nombre" in error.message.say("es")
