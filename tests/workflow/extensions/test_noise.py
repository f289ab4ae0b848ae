"""The noise test is scored against the rows that were planted."""

from extensions.noise.measure import detect, random_rows


def test_random_rows_are_seeded_and_as_long_as_real_ones(chess):
    uniform, weighted = (random_rows(chess, 50, kind, 0) for kind in ("uniform", "weighted"))
    assert uniform == random_rows(chess, 50, "uniform", 0) != random_rows(chess, 50, "uniform", 1)
    assert {len(set(row)) for row in uniform + weighted} == {37}
    support = dict(zip(chess.labels, chess.supports, strict=True))
    rare = [sum(support[i] < 100 for row in rows for i in row) for rows in (uniform, weighted)]
    assert rare[0] > 3 * rare[1]


def test_the_noise_test_is_scored_against_the_planted_rows(noisy, monkeypatch):
    # Of four planted rows, three look like real ones. One real row is noise too.
    planted = [list("bf"), list("abcd"), list("abcd"), list("efgh")]
    monkeypatch.setattr(
        "extensions.noise.measure.random_rows", lambda _, number, *__: planted[:number]
    )
    result = detect(noisy, 5, "uniform", 0, min_support=10)
    assert (result["planted"], result["flagged"], result["found"]) == (4, 2, 1)
    assert (result["precision_percent"], result["recall_percent"]) == (50, 25)
    assert result["among_longest"] == 1
