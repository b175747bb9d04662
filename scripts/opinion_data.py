"""Batches for the opinion models, what they minimise, and how they do on unseen domains."""

import random
from collections.abc import Callable

import numpy as np
import torch
from sklearn.metrics import roc_auc_score

from embeddings.texts.signs import readable
from scripts import tone_data, verdict_comments, verdict_data
from scripts.verdict_comments import NEGATIVE, NEUTRAL, POSITIVE, UNKNOWN, Comment
from scripts.verdict_signs import DISPLEASED, PLEASED, SUBJECTS

BATCH, OF_A_SUBJECT = 60, 6
# Rows of small edits teach that a lamp is no door. A few hundred an epoch, so that they don't drown the comments.
EDIT_ROWS = 500


def batches(seed: int) -> list[list[Comment]]:
    """One epoch. A batch is of one domain, with a few comments on each subject, so that its pairs are hard ones."""
    chance, found = random.Random(seed), []
    for comments in verdict_comments.domains(validation=False).values():
        ordered = sorted(chance.sample(comments, len(comments)), key=lambda comment: comment.subject or "")
        runs = [ordered[start : start + OF_A_SUBJECT] for start in range(0, len(ordered), OF_A_SUBJECT)]
        shuffled = [comment for run in chance.sample(runs, len(runs)) for comment in run]
        size = -(-len(shuffled) // max(1, round(len(shuffled) / BATCH)))
        found += [shuffled[start : start + size] for start in range(0, len(shuffled), size)]
    things, requests = (verdict_data.read_rows(verdict_data.ROWS / f"{name}.tsv") for name in ("things", "requests"))
    others = [row for rows in verdict_data.subjects(validation=False) for row in rows]
    rows = [(row, UNKNOWN, UNKNOWN) for row in things + chance.sample(others, EDIT_ROWS)]
    rows += [(row, NEGATIVE, POSITIVE) for row in requests]
    edits = [
        Comment(text, f"{row[0]} {place == 3}", (stance, stance, contrary, UNKNOWN)[place])
        for row, stance, contrary in chance.sample(rows, len(rows))
        for place, text in enumerate(row)
    ]
    found += [edits[start : start + BATCH] + _faces(chance) for start in range(0, len(edits), BATCH)]
    typed = [
        [Comment(readable(verdict_data.as_typed(c.text, chance)), c.subject, c.stance) for c in batch]
        for batch in found
    ]
    return chance.sample(typed, len(typed))


def _faces(chance: random.Random) -> list[Comment]:
    signs = ((POSITIVE, PLEASED), (NEGATIVE, DISPLEASED))
    return [Comment(f"{chance.choice(SUBJECTS)} {chance.choice(each)}", None, stance) for stance, each in signs * 2]


def loss(batch: list[Comment], subjects: torch.Tensor, tones: torch.Tensor) -> torch.Tensor:
    """Comments on one subject should be close, on one scale in every domain; and each should have its stance."""
    stances = torch.tensor([comment.stance for comment in batch], device=tones.device)
    total = torch.nn.functional.cross_entropy(tones, stances, label_smoothing=0.05, reduction="sum") / BATCH
    names = np.array([comment.subject or "" for comment in batch])
    compared = torch.from_numpy(np.triu((names != "") & (names != "")[:, None], 1)).to(tones.device)
    alike = torch.from_numpy(names == names[:, None]).to(tones.device)
    units = torch.nn.functional.normalize(subjects, dim=1)
    odds = 10 * (units @ units.T - 0.4)
    if (compared & alike).any() and (compared & ~alike).any():
        softplus = torch.nn.functional.softplus
        total = total + softplus(-odds[compared & alike]).mean() + softplus(odds[compared & ~alike]).mean()
    return total


def validate(read: Callable[[list[str]], tuple[np.ndarray, np.ndarray]]) -> str:
    """`read` gives the subjects and the tones' logits."""
    areas, stances, guesses = {}, [], []
    for name, comments in verdict_comments.domains(validation=True).items():
        subjects, tones = read([readable(comment.text) for comment in comments])
        stances += [comment.stance for comment in comments if name not in verdict_comments.REAL_DOMAINS]
        guesses += tones.argmax(axis=1).tolist() if name not in verdict_comments.REAL_DOMAINS else []
        rows = [row for row, comment in enumerate(comments) if comment.subject]
        units, names = (
            subjects[rows] / np.linalg.norm(subjects[rows], axis=1)[:, None],
            np.array([comments[row].subject for row in rows]),
        )
        above = np.triu_indices(len(rows), 1)
        areas[name] = roc_auc_score((names == names[:, None])[above], (units @ units.T)[above])
    madrid, bank = areas.pop("madrid"), areas.pop("bank")
    recall = [np.mean(np.array(guesses)[np.array(stances) == each] == each) for each in (NEGATIVE, NEUTRAL, POSITIVE)]
    written = np.mean([*areas.values()])
    signs = ", ".join(f"{name} {_right_sign(read, found):.3f}" for name, found in tone_data.validation().items())
    return f"subject AUC {written:.3f}, Madrid {madrid:.3f}, bank {bank:.3f}; tone {np.round(recall, 3)}; sign {signs}"


def _right_sign(read: Callable[[list[str]], tuple[np.ndarray, np.ndarray]], comments: list[Comment]) -> float:
    """Balanced accuracy on the positive and negative ones."""
    stances = np.array([comment.stance for comment in comments])
    guesses = np.where(read([comment.text for comment in comments])[1] @ [-1, 0, 1] > 0, POSITIVE, NEGATIVE)
    return float(np.mean([np.mean(guesses[stances == each] == each) for each in {NEGATIVE, POSITIVE} & {*stances}]))
