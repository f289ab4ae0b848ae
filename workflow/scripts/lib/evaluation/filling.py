"""How often a hidden cell is filled in rightly, by the rules and by baselines."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

import krimp
from krimp import Database
from krimp.base.arrays import Int64s
from lib.evaluation.independent import independent_table

FILLERS = {"krimp": "KrimpImputer", "commonest": "Commonest value", "forest": "Random forest"}
MOST_TESTED, MOST_FITTED = 1_000, 10_000
SPLITS = 5


class Puzzle(NamedTuple):
    fitted: pd.DataFrame
    tested: pd.DataFrame
    hidden: Int64s
    """For each tested row, the column whose cell is hidden."""


def as_table(database: Database) -> pd.DataFrame:
    """A cell for each of the database's columns. Values are words, so that no reader bins them."""
    columns = independent_table(database).columns
    column_of = {item: index for index, items in enumerate(columns) for item in items}
    places = np.array([column_of.get(label, -1) for label in database.labels])
    values = np.array([f"item {label}" for label in database.labels], object)
    cells = np.full((len(database), len(columns)), None, object)
    rows = np.repeat(np.arange(len(database)), np.diff(database.starts))
    cells[rows, places[database.items]] = values[database.items]
    return pd.DataFrame(cells).add_prefix("column ")


def fill_in(filler: str, table: pd.DataFrame, seed: int, threads: int) -> dict[str, object]:
    """Hide a cell in each of a fifth of the rows, fit on the others, and count right answers."""
    puzzle = hide(table, seed)
    if filler == "krimp":
        answers = _by_code(puzzle, threads)
    elif filler == "forest":
        answers = _by_forests(puzzle, seed, threads)
    else:
        answers = _commonest(puzzle).to_numpy()[puzzle.hidden].tolist()
    right = np.array(answers, object) == _hidden_cells(puzzle.tested, puzzle.hidden)
    return {"method": FILLERS[filler], "cells": len(right), "correct": int(right.sum())}


def hide(table: pd.DataFrame, seed: int) -> Puzzle:
    """Only a cell that holds an item is hidden, so a blank is never an answer."""
    rng = np.random.default_rng(seed)
    rows = table[table.notna().any(axis=1)]
    rows = rows.iloc[rng.permutation(len(rows))]
    count = min(MOST_TESTED, max(1, len(rows) // 5))
    tested = rows.iloc[:count]
    hidden = (rng.random(tested.shape) + tested.notna().to_numpy()).argmax(axis=1)
    return Puzzle(rows.iloc[count : count + MOST_FITTED], tested, hidden)


def _commonest(puzzle: Puzzle) -> pd.Series:
    return puzzle.fitted.mode().iloc[0]


def _by_code(puzzle: Puzzle, threads: int) -> list[str]:
    """The imputer leaves tick boxes and nearly empty columns, which get their commonest value."""
    gaps = np.arange(puzzle.tested.shape[1]) == puzzle.hidden[:, None]
    imputer = krimp.KrimpImputer(threads=threads).fit(puzzle.fitted)
    filled = imputer.transform(puzzle.tested.mask(gaps)).fillna(_commonest(puzzle))
    return _hidden_cells(filled, puzzle.hidden)


def _by_forests(puzzle: Puzzle, seed: int, threads: int) -> list[str]:
    """A forest for each column, on the other columns as one-hot features."""
    fitted, tested, hidden = puzzle
    both = pd.concat([fitted, tested])
    features = [pd.get_dummies(both[name]).to_numpy() for name in both]
    answers = np.empty(len(tested), object)
    for column in np.unique(hidden):
        others = np.hstack(features[:column] + features[column + 1 :])
        forest = RandomForestClassifier(random_state=seed, n_jobs=threads)
        if not (known := fitted.iloc[:, column].notna().to_numpy()).any():
            continue
        forest.fit(others[: len(fitted)][known], fitted.iloc[:, column].to_numpy()[known])
        # Threads would add up the votes in any order, and so break ties differently.
        forest.n_jobs = 1
        answers[hidden == column] = forest.predict(others[len(fitted) :][hidden == column])
    return list(answers)


def _hidden_cells(table: pd.DataFrame, hidden: Int64s) -> list[str]:
    return list(table.to_numpy()[np.arange(len(table)), hidden])
