"""Rewrite rpart-answers.tsv. Needs R with rpart: python -m tests.peers.make_rpart_answers"""

import subprocess
import tempfile
from pathlib import Path

from tests.peers.tables import MAX_DEPTH, MIN_LEAF, TABLES, load

HERE = Path(__file__).parent

if __name__ == "__main__":
    lines = ["table\tnode\tn\tfeature\tleft\n"]
    with tempfile.TemporaryDirectory() as folder:
        for name in TABLES:
            X, y = load(name)
            X.assign(target=y).to_csv(file := Path(folder, f"{name}.csv"), index=False)
            command = ["Rscript", HERE / "rpart_splits.R", file, name, str(MAX_DEPTH), str(MIN_LEAF)]
            lines.append(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    (HERE / "rpart-answers.tsv").write_text("".join(lines))
