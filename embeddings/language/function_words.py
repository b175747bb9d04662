"""Words of Spanish and English that hold a sentence together and say nothing of its subject. All are folded."""

FUNCTION_WORDS = frozenset((
    "a", "al", "algo", "algun", "alguna", "algunas", "algunos", "ahora", "ahi", "alli", "ante", "antes", "aquel",
    "aquella", "aqui", "asi", "aun", "aunque", "bien", "cada", "casi", "como", "con", "contra", "cual", "cuando",
    "cuyo", "cuya", "de", "del", "desde", "donde", "dos", "e", "el", "ella", "ellas", "ellos", "en", "entre", "era",
    "eran", "es", "esa", "esas", "ese", "eso", "esos", "esta", "estaba", "estamos", "estan", "estar", "estas", "este",
    "esto", "estos", "estoy", "fue", "ha", "habia", "hace", "hacer", "hacia", "han", "hasta", "hay", "he", "hemos",
    "la", "las", "le", "les", "lo", "los", "mas", "me", "mi", "mis", "mismo", "nada", "mucho", "muy", "ni", "nos",
    "nuestra", "nuestro", "o", "otra", "otras", "otro", "otros", "para", "pero", "por", "porque", "puede", "pueden",
    "pues", "q", "que", "quien", "se", "ser", "si", "siempre", "sido", "sino", "sobre", "solo", "son", "su", "sus",
    "tambien", "tan", "te", "tengo", "tiene", "tienen", "toda", "todas", "todo", "todos", "tres", "tu", "tus", "u",
    "un", "una", "unas", "uno", "unos", "usted", "ustedes", "va", "van", "vez", "x", "xq", "y", "ya", "yo",
    "about", "all", "am", "an", "and", "any", "are", "as", "at", "be", "been", "but", "by", "could", "did", "do",
    "does", "for", "from", "had", "has", "have", "her", "him", "his", "how", "i", "if", "in", "into", "is", "it",
    "its", "ll", "m", "my", "of", "on", "or", "our", "re", "s", "she", "so", "some", "t", "than", "that", "the",
    "their", "them", "there", "these", "they", "this", "to", "us", "ve", "very", "was", "we", "were", "what", "when",
    "which", "who", "will", "with", "would", "you", "your",
))  # fmt: skip
# Kept apart, since "sin stock" and "stock" are different complaints.
DENIALS = frozenset(("no", "sin", "not", "nunca", "nadie", "ningun", "ninguna"))
# All that can turn a sentence round. "t" is the end of "didn't".
NEGATIONS = DENIALS | {"noo", "jamas", "nada", "ni", "tampoco", "ninguno", "t", "never", "without", "nobody", "nothing"}


def says_little(folded: str) -> bool:
    return folded in FUNCTION_WORDS or folded in DENIALS or not any(map(str.isalpha, folded))
