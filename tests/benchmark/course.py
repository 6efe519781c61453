"""The labs' stated answers, with the emulator's times, which no test asserts."""
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from measuring import TOPOCAST, Figure
from pages import LAB, commands_in, finished_copy, wrong_answers


def answers() -> Iterator[Figure]:
    """how many of the instructor's figures for each emulated command do not hold"""
    with tempfile.TemporaryDirectory() as folder:
        copy = finished_copy(TOPOCAST, Path(folder, "copy"))
        for command, stated in commands_in(LAB / "instructor.md"):
            if command.startswith("topocast emulate"):
                printed = subprocess.check_output(
                    ["timeout", "300", TOPOCAST, *command.split()[1:], "--format", "json"],
                    cwd=copy, stdin=subprocess.DEVNULL)
                wrong = wrong_answers(stated, json.loads(printed)["results"])
                yield Figure(command[27:84], len(wrong), most=0, remark="; ".join(wrong))
