"""Fit a blend. Held-out rows stop the training, weigh its parts and measure it; then they are learnt too."""

import contextvars
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import xgboost

from embeddings import device as devices
from embeddings.device import Progress, Report, part_of
from embeddings.tables import boosting, memory
from embeddings.tables.blend import Blend, Recipe
from embeddings.tables.boosting import TreeInputs
from embeddings.tables.columns import Encoded
from embeddings.tables.forecasting import Forecast, best_weights
from embeddings.tables.memory import Memory
from embeddings.tables.network import Network
from embeddings.tables.statistics import Statistics, choose_groups
from embeddings.tables.target import Target
from embeddings.tables.training import Trained, TrainingPlan, train

# Below this many multiplications, the CPU has finished before a borrowed GPU would start.
GPU_FROM_WORK = 2.5e10
FEW_ROUNDS = 90


@dataclass(frozen=True)
class TrainingSet:
    """Rows to learn from. The last `held` of them are the judges, and are learnt last."""

    rows: Encoded
    y: np.ndarray
    sizes: list[int]
    target: Target
    together: np.ndarray
    held: int
    entity: int | None = None  # its place among the categories
    time: int | None = None  # its place among the numbers
    series: tuple[int, ...] = ()

    @property
    def fitting(self) -> slice:
        return slice(len(self.y) - self.held)

    @property
    def judging(self) -> slice:
        return slice(len(self.y) - self.held, None)

    @property
    def halves(self) -> list[np.ndarray]:
        """Of the judges. Each half is measured with the settings that the other prefers, or the score would flatter."""
        _, numbers = np.unique(self.together[self.judging], return_inverse=True)
        is_first = np.random.default_rng(0).permutation(self.held)[numbers] % 2 == 0
        return [is_first, ~is_first] if 0 < is_first.sum() < self.held else [np.ones(self.held, bool)]

    def forecast(self, part: slice) -> Forecast | None:
        if self.time is None:
            return None
        truth = self.target.as_matrix(self.y[part])
        return Forecast.fit(self.rows.take(part), truth, self.time, [*self.series], has_classes=self.target.has_classes)


@dataclass(frozen=True)
class Trial:
    """The blend before it learnt the judges, and its predictions for them."""

    blend: Blend
    predicted: np.ndarray
    if_known: np.ndarray | float = np.nan  # had the other rows of a judge's entity been learnt; NaN if it has none


@dataclass
class _Trees:
    inputs: TreeInputs
    booster: xgboost.Booster
    trial: Blend | None = None
    judged: list[np.ndarray] | None = None  # at the rounds that each half prefers, then that all do


def fit_blend(training: TrainingSet, recipe: Recipe, report: Report) -> tuple[Blend, Trial | None]:
    forecast = training.forecast(training.fitting)
    # The judges of a forecast are later than any row that the learners have met.
    shown = forecast.held_back(training.rows) if forecast and training.held else training.rows
    trained, trees, device = None, None, "cpu"
    if recipe.model == "blend" and recipe.tree_inputs != "embeddings":
        with _meanwhile(partial(_fit_network, training, shown, recipe), report) as (network, shared):
            trees = _fit_trees(
                training, shown, recipe, None, shared, lambda: max(1, devices.cores() - network.running())
            )
            trained, device = network.result()
    else:
        share = {"network": 1, "trees": 0.5 * (recipe.tree_inputs == "embeddings")}.get(recipe.model, 0.5)
        if share:
            trained, device = _fit_network(training, shown, recipe, part_of(report, 0, share))
        if share < 1:
            trees = _fit_trees(training, shown, recipe, trained, part_of(report, share, 1), devices.cores)

    blend = Blend(
        training.target, network_share={"network": 1.0, "blend": 0.5, "trees": 0.0}[recipe.model], device=device
    )
    if trained:
        blend.network, blend.history = trained.network, trained.history
    if trees:
        blend.inputs, blend.booster = trees.inputs, trees.booster
    if not training.held:
        return blend, None
    predicted, blend.network_share = _judged(training, blend.network_share, trained, trees)
    twin = (trees and trees.trial) or Blend(training.target)
    twin = replace(twin, network=trained and trained.trial, network_share=blend.network_share, forecast=forecast)
    return _adjusted(training, blend, Trial(twin, predicted))


@contextmanager
def _meanwhile(work: Callable[[Report], tuple[Trained, str]], report: Report) -> Iterator[tuple]:
    """On few cores, two jobs of a thread each finish sooner than each in turn on all. If one fails, the other stops."""
    fractions, failures = [0.0, 0.0], list[BaseException]()

    def shared(job: int, step: Progress) -> None:
        if failures:
            raise failures[0]
        fractions[job] = step.fraction
        report(Progress(sum(fractions) / 2, step.doing))

    with devices.one_blas_thread(), ThreadPoolExecutor(1) as pool:
        future = pool.submit(contextvars.copy_context().run, work, partial(shared, 0))
        future.add_done_callback(lambda done: failures.extend(filter(None, [done.exception()])))
        try:
            yield future, partial(shared, 1)
        except BaseException as error:
            failures.append(error)
            raise


def _fit_network(training: TrainingSet, shown: Encoded, recipe: Recipe, report: Report) -> tuple[Trained, str]:
    y, target, settings = training.y, training.target, recipe.network
    start = Network.untrained(training.rows, y, training.sizes, target, settings, recipe.seed)
    numbers = start.scaling.apply(training.rows)
    judged_numbers = (
        numbers[training.judging] if shown is training.rows else start.scaling.apply(shown.take(training.judging))
    )
    plan = TrainingPlan(start, shown.codes, numbers, judged_numbers, y, target, settings, recipe.seed)
    schedule = settings.schedule(plan.rows)
    work = schedule.epochs * plan.rows * sum(array.size for array in start.dense)
    seconds = 5 + 0.004 * schedule.epochs * schedule.batches if work >= GPU_FROM_WORK else 0
    return devices.run(partial(train, plan), recipe.device, report, gpu_seconds=seconds)


def _fit_trees(
    training: TrainingSet,
    shown: Encoded,
    recipe: Recipe,
    trained: Trained | None,
    report: Report,
    threads: Callable[[], int],
) -> _Trees:
    rows, y, target, sizes = training.rows, training.y, training.target, training.sizes
    groups = choose_groups(rows.codes, sizes, target.outputs) if recipe.tree_inputs == "statistics" else None
    embedded = sorted({*range(len(sizes))} - recipe.hidden_from_trees) if recipe.tree_inputs == "embeddings" else ()

    def prepare(part: slice, network: Network | None) -> tuple[TreeInputs, np.ndarray]:
        statistics, cross_fitted = None, None
        if groups is not None:
            truth, together = target.as_matrix(y[part]), training.together[part]
            statistics, cross_fitted = Statistics.fit(rows.take(part), truth, groups, recipe.seed, together)
        inputs = TreeInputs(recipe.tree_inputs, sizes, statistics, Blend(target, network).vectors(embedded))
        return inputs, inputs.matrix(rows.take(part), cross_fitted)

    settings = boosting.tree_settings(len(y), target, {"seed": recipe.seed, **recipe.trees})
    trial, judged, start = None, None, None
    if training.held:
        inputs, matrix = prepare(training.fitting, trained.trial if trained else None)
        judges = inputs.matrix(shown.take(training.judging))
        halves = [(judges[half], y[training.judging][half]) for half in training.halves]
        grown, losses = boosting.grow(
            inputs, matrix, y[training.fitting], settings, part_of(report, 0, 0.6), threads, halves
        )
        del matrix
        *of_halves, best = (int(each.argmin()) + 1 for each in (*losses.T, losses.sum(axis=1)))
        judged = [boosting.predict(grown[:rounds], judges) for rounds in (*of_halves, best)]
        trial = Blend(target, None, inputs, grown[:best])
        settings["rounds"] = round(best * len(y) / (len(y) - training.held))
        if best < FEW_ROUNDS and target.outputs <= boosting.MANY_CLASSES:
            # There is time for smaller steps.
            settings["eta"], settings["rounds"] = settings["eta"] / 2, 2 * settings["rounds"]
        elif (
            not embedded
            and training.time is None
            and (not target.has_classes or target.outputs > boosting.MANY_CLASSES)
        ):
            # Here a few more trees on all the rows do as well as growing them all again.
            start, settings["rounds"] = trial.booster, -(-best // 4)
    inputs, matrix = prepare(slice(None), trained.network if trained else None)
    rest = part_of(report, 0.6 * bool(training.held), 1)
    booster, _ = boosting.grow(inputs, matrix, y, settings, rest, threads, start=start)
    return _Trees(inputs, booster, trial, judged)


def _judged(
    training: TrainingSet, share: float, trained: Trained | None, trees: _Trees | None
) -> tuple[np.ndarray, float]:
    """The judges' predictions, and the network's share."""
    y, target = training.y[training.judging], training.target

    def chosen_on(rows: np.ndarray, number: int) -> tuple[np.ndarray, float]:
        by_trees = trees.judged[number] if trees and trees.judged else None
        if not trained or (by_trees is not None and not share):
            return np.asarray(by_trees), 0
        by_network = min(trained.judged, key=lambda epoch: target.loss(y[rows], epoch[rows]))
        if by_trees is None:
            return by_network, 1
        best = _best_share(target, y[rows], by_network[rows], by_trees[rows])
        return target.mix(by_network, by_trees, best), best

    predicted, halves = np.empty((training.held, target.outputs)), training.halves
    for number, half in enumerate(halves):
        other = halves[number - 1]
        predicted[other] = chosen_on(half, number)[0][other]
    return predicted, chosen_on(np.ones(training.held, bool), -1)[1]


def _best_share(target: Target, y: np.ndarray, by_network: np.ndarray, by_trees: np.ndarray) -> float:
    """The mean of the possible shares, each weighted by how likely it is to be the best."""
    shares = np.linspace(0, 1, 11)
    losses = np.array([target.losses(y, target.mix(by_network, by_trees, share)) for share in shares])
    resampled = np.random.default_rng(0).exponential(size=(len(y), 100))
    # Few rows say little, so they are pulled towards a nearly even blend.
    trust = len(y) / (len(y) + 200)
    return round(float(trust * shares[(losses @ resampled).argmin(axis=0)].mean() + (1 - trust) * 0.4), 2)


def _adjusted(training: TrainingSet, blend: Blend, trial: Trial) -> tuple[Blend, Trial]:
    """With what the learners cannot know: the way on from the last date, and each entity's own answer."""
    target, y, judges = training.target, training.y[training.judging], training.rows.take(training.judging)
    if trial.blend.forecast and (forecast := training.forecast(slice(None))):
        parts, halves = trial.blend.forecast.parts(judges, trial.predicted), training.halves
        for number, half in enumerate(halves):
            weights, other = best_weights(parts[:, half], y[half], target), halves[number - 1]
            trial.predicted[other] = target.possible(np.tensordot(weights, parts[:, other], 1))
        blend.forecast = replace(forecast, weights=best_weights(parts, y, target))
    if training.entity is not None:
        codes, errors = judges.codes[:, training.entity], target.as_matrix(y) - trial.predicted
        prior = memory.prior_rows(codes, errors)
        offsets, has_others = memory.by_other_rows(codes, errors, prior)
        trial = replace(
            trial, if_known=np.where(has_others[:, None], target.possible(trial.predicted + offsets), np.nan)
        )
        errors = target.as_matrix(training.y) - blend.by_learners(training.rows)
        blend.memory = Memory.fit(training.entity, training.rows.codes[:, training.entity], errors, prior)
    return blend, trial
