"""The verdict, the tone and duplicates: python -m benchmarks.verdicts [real] [written] [tones] [duplicates] [speed]"""

import random
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from benchmarks.measuring import DATA, run, show, timed
from benchmarks.texts import pairs
from embeddings.language.folding import fold
from embeddings.paths import EXAMPLES
from embeddings.texts import TextIndex, compare, compare_pairs, tone
from embeddings.texts.encoders import ENCODERS
from scripts.verdict_comments import MEASURED_IN_MADRID, NEGATIVE, POSITIVE, UNKNOWN, Comment, drawn_pairs

VERDICTS = np.array(["same", "opposite", "different"])
OTHER_DOMAINS = ("coursera", "food", "phone", "sight")


def show_verdicts(table, by):
    show("Encoder", "Pairs", "How many", "Right", "Same as opposite", "Opposite as same", "80% sure", "Right then")
    for name in ENCODERS:
        results = compare_pairs(list(zip(table["a"], table["b"], strict=True)), encoder=name)
        table = table.assign(verdict=[r.verdict for r in results], sure=[r.confidence >= 0.8 for r in results])
        for kind, rows in [("All", table), *table.groupby(by)]:
            right = rows["verdict"] == rows["label"]
            mistaken = [(rows["verdict"][rows["label"] == a] == b).mean() for a, b in (VERDICTS[:2], VERDICTS[1::-1])]
            show(name, kind, len(rows), right.mean(), *mistaken, rows["sure"].mean(), right[rows["sure"]].mean())


def other_domains():
    """Drawn like real_pairs.tsv: reviews with one aspect from M-ABSA's other domains, and Banking77's test split."""
    comments = defaultdict(list)
    for domain, _, text, _, aspects in pairs(DATA / "texts" / "mabsa_es.tsv").dropna().to_numpy():
        opinions = {each.strip() for each in aspects.split(";")}
        aspect, _, stance = next(iter(opinions)).rpartition("=")
        if domain in OTHER_DOMAINS and len(opinions) == 1 and stance in ("negative", "positive"):
            comments[domain].append(Comment(text, aspect, NEGATIVE if stance == "negative" else POSITIVE))
    bank = pairs(DATA / "texts" / "banking77_en.tsv").query("split == 'test'")
    comments["banking77"] = [Comment(text, intent, UNKNOWN) for _, text, intent in bank.to_numpy()]
    drawn = [
        (a, b, VERDICTS[label], domain)
        for domain, found in comments.items()
        for a, b, label in drawn_pairs(found, 180, random.Random(0))
    ]
    return pd.DataFrame(drawn, columns=["a", "b", "label", "source"])


def real():
    for table in (pairs(DATA / "texts" / "real_pairs.tsv"), other_domains()):
        show_verdicts(table, "source")


def written():
    for path in (DATA / "texts" / "verdict_pairs.tsv", Path(__file__).with_name("verdict_check.tsv")):
        show_verdicts(pairs(path), "kind")


def tones():
    madrid = pd.read_csv(DATA / "texts" / "avisos_madrid.csv")
    complaints = madrid["texto"][madrid["categoria"].isin(MEASURED_IN_MADRID)].tolist()
    show("Encoder", "Rows", "How many", "By the score's sign", "Neutral counts as wrong", "Three-way", "Texts a second")
    for name in ENCODERS:
        for file in ("opener_hotels_es", "mabsa_es"):
            table = pairs(DATA / "texts" / f"{file}.tsv").replace({"sentiment": {"none": "neutral"}})
            table = table[table["sentiment"].isin(["negative", "neutral", "positive"])].dropna(subset="text")
            found, seconds = timed(tone, table["text"], encoder=name)
            truth, labels = table["sentiment"].to_numpy(str), np.array([each.tone for each in found])
            signs = np.array(["positive" if each.tone_score > 0 else "negative" for each in found])
            polar = truth != "neutral"
            recall = np.mean([(labels[truth == each] == each).mean() for each in ("negative", "positive")])
            by_sign, three_way = (
                balanced_accuracy_score(truth[polar], signs[polar]),
                balanced_accuracy_score(truth, labels),
            )
            show(name, file, len(table), by_sign, recall, three_way, len(table) / seconds)
        shares = pd.Series([each.tone for each in tone(complaints, encoder=name)]).value_counts(normalize=True)
        show(name, "Madrid", len(complaints), *(f"{label} {share:.3f}" for label, share in shares.items()))


def duplicates():
    """To be read and labelled: 200 proposed pairs, first those that differ in more than capitals and accents."""
    texts = pd.read_csv(DATA / "texts" / "avisos_madrid.csv")["texto"].tolist()
    sets, seconds = timed(TextIndex(encoder="fast").fit(texts).duplicates)
    proposed = [(texts[rows[0]], texts[row]) for rows in sets for row in rows[1:]]
    distinct = list({(fold(a), fold(b)): (a, b) for a, b in proposed}.values())
    random.Random(0).shuffle(distinct)
    distinct.sort(key=lambda pair: fold(pair[0]) == fold(pair[1]))
    show("Sets", len(sets), "Pairs", len(proposed), "Reworded", sum(fold(a) != fold(b) for a, b in distinct), seconds)
    for pair in distinct[:200]:
        show(*(" ".join(text.split()) for text in pair))


def speed():
    """One comparison with its deciding words, for every seventh real pair; and two commands from a cold start."""
    compare("llegó completo", "llegó incompleto")
    rows = pairs(DATA / "texts" / "real_pairs.tsv")[::7]
    took = {"A warm comparison": [timed(compare, a, b)[1] for a, b in zip(rows["a"], rows["b"], strict=True)]}
    for job, *arguments in (
        ("texts compare", "llegó completo", "llegó incompleto"),
        ("photos match", str(EXAMPLES / "platano.jpg")),
    ):
        command = [sys.executable, "-m", "embeddings", *job.split(), *arguments]
        took[job] = [timed(subprocess.run, command, capture_output=True, check=True)[1] for _ in range(10)][1:]
    show("Seconds", "Median", "p95")
    for name, seconds in took.items():
        show(name, *np.percentile(seconds, [50, 95]).tolist())


if __name__ == "__main__":
    run(real=real, written=written, tones=tones, duplicates=duplicates, speed=speed)
