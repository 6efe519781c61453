"""The commands on the manual's pages, and the figures that the pages state for them."""
import re
import subprocess
from pathlib import Path
from typing import Any

LAB = Path(__file__).resolve().parents[2] / "docs/lab"
STUDENT = "Ada Lovelace"


def commands_in(page: Path) -> list[tuple[str, str]]:
    """With the lines of answers that follow each."""
    return re.findall(r"^    ((?:topocast|mpiexec|sbatch|printf|for) .*)\n((?:    # .*\n)*)",
                      page.read_text(), re.M)


def holds(stated: str, found: Any) -> bool:
    if isinstance(found, (int, float)) and not isinstance(found, bool):
        low, _, high = stated.partition("..")
        return stated != "null" and float(low) - 1e-9 <= found <= float(high or low) + 1e-9
    return stated == {None: "null", True: "true", False: "false"}.get(found, found)


def wrong_answers(answers: str, rows: list[dict[str, Any]], but: str = "") -> list[str]:
    """`but` is a key to pass over."""
    return [f"{key}: {[row.get(key) for row in rows]}, not {stated}"
            for key, stated in re.findall(r"# (\w+): (.*)", answers)
            if key != but and not (len(rows) == len(stated.split()) and all(
                holds(value, row.get(key)) for value, row in zip(stated.split(), rows)))]


def finished_copy(topocast: str, folder: Path) -> Path:
    """A student's copy whose work is the model answers."""
    subprocess.run([topocast, "lab", "handout", STUDENT, folder], check=True)
    (folder / "work").rename(folder / "blank")
    subprocess.run([topocast, "lab", "answers", STUDENT, folder / "work", "--models",
                    LAB / "answers"], check=True)
    (folder / "answers").symlink_to(LAB / "answers")
    return folder


def own_root(command: str, copy: Path) -> str:
    """As the copy's own page has it."""
    root = re.findall(r"--root \d --algo work/", (copy / "5-own-broadcast.md").read_text())[0]
    return command.replace("--root 0 --algo work/", root)
