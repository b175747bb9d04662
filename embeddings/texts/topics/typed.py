"""Topics as a user gives them: typed, or as a column that some rows have filled in."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from embeddings.arguments import each
from embeddings.errors import InputError
from embeddings.files import limits
from embeddings.files.cells import cell_text, is_placeholder
from embeddings.language.folding import WORD, name_key, usual_spellings

MOST_TOPICS, MOST_EXAMPLES, LONGEST_NAME = 200, 2000, 200
# Such a name describes nothing, so it takes the comments that fit no other.
CATCH_ALLS = {"otro", "otros", "otras", "otros temas", "varios", "ninguno", "other", "others", "misc", "none of these"}


@dataclass(frozen=True)
class Topic:
    name: str
    description: str = ""
    examples: tuple[str, ...] = ()

    @property
    def described(self) -> str:
        return f"{self.name.replace('_', ' ')}, {self.description}".rstrip(", ")

    @classmethod
    def parse(cls, line: str) -> "Topic":
        """
        >>> Topic.parse("Entrega = retrasos | llegó tarde | sigo esperando")
        Topic(name='Entrega', description='retrasos', examples=('llegó tarde', 'sigo esperando'))
        """
        head, *examples = (" ".join(part.split()) for part in line.split("|"))
        name, _, description = head.partition("=")
        return cls(name.strip(), description.strip(), tuple(filter(None, examples)))


def checked_name(name: str) -> str:
    if not WORD.search(name) or len(name) > LONGEST_NAME:
        raise InputError("topics.bad_name", name=name[:40], most=LONGEST_NAME)
    return " ".join(name.split())


def read_topics(given: Iterable[str | Topic], labels: Iterable[str] = ()) -> list[Topic]:
    """The typed topics, then one for each label that is not among them."""
    topics: dict[str, Topic] = {}
    for topic in (Topic.parse(line) if isinstance(line, str) else line for line in each(given) if str(line).strip()):
        earlier = topics.setdefault(name_key(checked_name(topic.name)), topic)
        if earlier is not topic and (topic.description or topic.examples):
            raise InputError("topics.name_taken", name=topic.name)
        limits.check("text_chars", max(map(len, (topic.description, *topic.examples))))
    for label, _ in Counter(filter(None, labels)).most_common():
        topics.setdefault(name_key(label), Topic(label[:LONGEST_NAME]))
    examples = sum(len(topic.examples) for topic in topics.values())
    for name, count, most in (("topics", len(topics), MOST_TOPICS), ("examples", examples, MOST_EXAMPLES)):
        if count > most:
            raise InputError("core.range", name=name, value=count, least=1, most=most)
    return list(topics.values())


def read_labels(cells: Iterable[object], comments: int) -> list[str]:
    """With "" where there is none. "Facturación" and "facturacion" are one label, in its commonest spelling."""
    given = [" ".join(cell_text(value).split()) for value in each(cells)]
    if len(given) != comments:
        raise InputError("texts.label_count", texts=comments, labels=len(given))
    return usual_spellings(["" if is_placeholder(value) or value == "NA" else value for value in given])
