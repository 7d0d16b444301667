"""Hold every feature in the form that is quickest to search, in blocks that fit a core's cache."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from typing import Any, TypeAlias

import numpy as np

from treewidget.data.schema import Array
from treewidget.data.table import Table
from treewidget.engine import parallel
from treewidget.engine.bundles import Bundle
from treewidget.engine.lanes import Lanes
from treewidget.engine.level import Level, Move
from treewidget.engine.scoring import Scorer
from treewidget.engine.sorting import MISSING_RANK, grid_codes, sort_values
from treewidget.engine.tallies import Tally

BLOCK_CELLS = 262_144
LEAST_ROWS_TO_TALLY = 2048
LEAST_ROWS_TO_BUNDLE = 8192
ROOM_FOR_KINDS = 8
"""A new bundle's kinds may multiply this many times before it stops paying."""

Block: TypeAlias = Lanes | Tally


class Blocks:
    """Features that split by subset are always tallied; ranked ones for as long as many rows share each value."""

    def __init__(self, scorer: Scorer, *, to_descend: bool = False) -> None:
        table, level = scorer.table, scorer.level
        self.width, self.group_cost, self.n_features = len(level.rows), scorer.group_cost, len(table.columns)
        self.move: Move | None = None
        ranked = [index for index, feature in enumerate(table.schema.features) if feature.is_ranked]
        others = [index for index, feature in enumerate(table.schema.features) if not feature.is_ranked]

        def arrange(features: list[int]) -> list[Block]:
            is_ranked = table.schema.features[features[0]].is_ranked
            if self.width < LEAST_ROWS_TO_TALLY:
                return [sorted_lanes(table, level, features) if is_ranked else _tally_levels(table, level, features)]
            return [self._arrange_one(table, level, feature) for feature in features]

        step = max(1, BLOCK_CELLS // self.width)
        batches = [kind[start : start + step] for kind in (others, ranked) for start in range(0, len(kind), step)]
        self.blocks = list(chain.from_iterable(parallel.each(arrange, batches, self.n_features * self.width)))
        self.kind_cost = len(scorer.sums) + 2
        if to_descend and len(level) == 1 and self.width >= LEAST_ROWS_TO_BUNDLE:
            self._bundle()
        self._regroup()

    def _arrange_one(self, table: Table, level: Level, feature: int) -> Block:
        if table.schema.features[feature].is_category:
            tally = _tally_levels(table, level, [feature])
        else:
            values = table.columns[feature].take(level.rows).sortable()
            if (found := grid_codes(values)) is None:
                lanes = _lanes(level, [feature], values[None])
                if (found := self._codes_if_few(lanes, len(level))) is None:
                    return lanes
            tally = Tally.of(level, [feature], False, found[0][None], np.array([found[1]]))
        return tally.as_lanes() if self._is_crowded(tally) else tally

    def _codes_if_few(self, lanes: Lanes, n_nodes: int) -> tuple[Array, int] | None:
        if lanes.ranks is None:
            return None
        ranks = lanes.ranks[0]
        n_codes = int(ranks.max(initial=0, where=ranks != MISSING_RANK if lanes.n_gappy else True)) + 1
        if 4 * n_codes * n_nodes * self.group_cost > self.width:
            return None
        codes = np.empty(self.width, dtype=np.intp)
        codes[lanes.places[0]] = np.minimum(ranks, n_codes)
        return codes, n_codes

    def _is_crowded(self, tally: Tally) -> bool:
        """Whether scanning the rows would be quicker than scoring the groups."""
        n_lines = len(tally.features)
        return not tally.by_subset and len(tally.used) * self.group_cost + LEAST_ROWS_TO_TALLY > n_lines * self.width

    def _bundle(self) -> None:
        sets: list[list[Tally]] = []
        most, n_kinds = self.width // (self.kind_cost * ROOM_FOR_KINDS), 0
        tallies = [block for block in self.blocks if isinstance(block, Tally)]
        self.blocks = [block for block in self.blocks if isinstance(block, Lanes)]
        for tally in sorted(tallies, key=lambda tally: (tally.by_subset, len(tally.used))):
            n_kinds *= len(tally.used)
            if not sets or n_kinds > most or sets[-1][0].by_subset != tally.by_subset:
                sets.append([])
                n_kinds = len(tally.used)
            sets[-1].append(tally)
        cells = len(tallies) * self.width
        self.blocks += parallel.each(
            lambda parts: Bundle.tie(sorted(parts, key=_likeness)) if parts[1:] else parts[0], sets, cells
        )

    def _untied(self, block: Block) -> Sequence[Block]:
        if isinstance(block, Bundle) and len(block.kinds.used) * self.kind_cost + LEAST_ROWS_TO_TALLY > self.width:
            return block.untie()
        return [block]

    def descend(self, origin: Array, n_yes: int) -> None:
        """Go on to the next level. Each block moves when it is next read, while it is in cache."""
        has_lanes = any(isinstance(block, Lanes) for block in self.blocks)
        self.move, self.width = Move.of(origin, n_yes, self.width if has_lanes else 0), len(origin)
        self.blocks = [part for block in self.blocks for part in self._untied(block)]
        self._regroup()

    def read(self, index: int) -> Block:
        """A block at this level. Read each once per level."""
        block = self.blocks[index]
        if self.move is not None:
            to_sort = type(block) is Tally and self._is_crowded(block)
            block.descend(self.move)
            if to_sort and isinstance(block, Tally):
                self.blocks[index] = block = block.as_lanes()
        return block

    def _regroup(self) -> None:
        """Join like blocks as they shrink. The slowest kinds come first, so that threads finish together."""
        if len(self.blocks) > 1:
            self.blocks.sort(key=_likeness)
            kinds = groupby(self.blocks, lambda block: _likeness(block)[0])
            self.blocks = [_joined(parts) for _, alike in kinds for parts in self._batches(alike)]

    def _batches(self, blocks: Iterator[Block]) -> Iterator[list[Block]]:
        batch: list[Block] = []
        n_lines, most = 0, min(BLOCK_CELLS, max(BLOCK_CELLS // 3, self.n_features * self.width // 3))
        for block in blocks:
            if batch and (isinstance(block, Bundle) or (n_lines + len(block.features)) * self.width > most):
                yield batch
                batch, n_lines = [], 0
            batch.append(block)
            n_lines += len(block.features)
        yield batch


def _likeness(block: Block) -> tuple[int, bool, int]:
    if isinstance(block, Lanes):
        return 2, not block.n_gappy, block.ranks is None
    kind = (0 if block.by_subset else 3) + isinstance(block, Bundle)
    return kind, not block.n_gappy, -len(block.used) // len(block.features)


def _joined(parts: list[Any]) -> Block:
    block: Block = parts[0].join(parts) if len(parts) > 1 else parts[0]
    return block


def _tally_levels(table: Table, level: Level, features: list[int]) -> Tally:
    n_codes = np.array([len(table.schema.features[index].levels) for index in features])
    codes = np.array([table.columns[index].values.take(level.rows, mode="wrap") for index in features])
    # Unsigned, a missing code is the largest of all.
    codes = np.minimum(codes.view(np.uint32), n_codes[:, None].astype(np.uint32)).astype(np.intp)
    return Tally.of(level, features, not table.schema.features[features[0]].is_ranked, codes, n_codes)


def sorted_lanes(table: Table, level: Level, features: list[int]) -> Lanes:
    features = sorted(features, key=lambda index: not table.columns[index].has_missing)
    return _lanes(level, features, np.array([table.columns[index].take(level.rows).sortable() for index in features]))


def _lanes(level: Level, features: list[int], values: Array) -> Lanes:
    lanes = Lanes(features, *sort_values(values))
    if len(level) > 1:
        lanes.group_by_node(level)
    return lanes
