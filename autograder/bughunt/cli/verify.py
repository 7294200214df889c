"""`bughunt verify`"""

import json
import os
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from bughunt.course.course import find_course
from bughunt.errors import UserError

if TYPE_CHECKING:
    from bughunt.authoring.verify import Proof

SHOWN_SURVIVORS = 5
_ROW = "{:<28} {:>5} {:>5} {:>7} {:>6} {:>10} {:>8}"
_ADVICE = (
    "Paste each case into its exercise file, then run `bughunt build`. If the contract allows what "
    "a survivor does, add an answer that does the same with @exercise.right."
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", help="default: all of them")
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="default: one per core"
    )
    parser.add_argument(
        "--all", action="store_true", help="show every survivor, and the equivalent mutants too"
    )


def run(args: Namespace) -> int:
    from bughunt.authoring.verify import verify

    if args.jobs < 1:
        raise UserError("--jobs must be at least 1")
    course = find_course(args.course)
    chosen = [course.assignment(args.assignment)] if args.assignment else course.assignments
    proofs: list[Proof] = []
    for proof in verify(chosen, args.jobs):
        if not args.json:
            if not proofs:
                names = ("right", "wrong", "mutants", "killed", "equivalent", "survived")
                print(_ROW.format("exercise", *names))
            print(_ROW.format(proof.exercise, *_counts(proof)), flush=True)
        proofs.append(proof)
    sound = all(proof.sound for proof in proofs)
    if args.json:
        exercises = {proof.exercise: _plain(proof) for proof in proofs}
        print(json.dumps({"format": 1, "exercises": exercises}, indent=1))
        return int(not sound)
    print(_ROW.format("total", *map(sum, zip(*map(_counts, proofs), strict=True))))
    for proof in proofs:
        for finding in _findings(proof, args.all):
            print(f"\n{finding}")
    if any(proof.survivors for proof in proofs):
        print("\n" + textwrap.fill(_ADVICE, 100))
    weak = ", ".join(proof.exercise for proof in proofs if not proof.sound)
    print("\nVerified." if sound else f"\nNot verified: {weak}")
    return int(not sound)


def _counts(proof: "Proof") -> tuple[int, ...]:
    fates = (proof.killed, len(proof.equivalent), len(proof.survivors))
    return (proof.rights, proof.wrongs, proof.mutants, *fates)


def _plain(proof: "Proof") -> dict[str, Any]:
    counts = {"mutants": proof.mutants, "killed": proof.killed, "equivalent": len(proof.equivalent)}
    survivors = [asdict(survivor) for survivor in proof.survivors]
    return counts | {"survivors": survivors, "problems": proof.problems, "notes": proof.notes}


def _findings(proof: "Proof", everything: bool) -> Iterator[str]:
    yield from proof.problems
    yield from (f"{proof.exercise}: note: {note}" for note in proof.notes)
    shown = proof.survivors if everything else proof.survivors[:SHOWN_SURVIVORS]
    for survivor in shown:
        values = [f"{name} = {value}" for name, value in survivor.inputs.items()]
        if survivor.expected is not None:
            values += [f"reference: {survivor.expected}", f"mutant:    {survivor.actual}"]
        parts = [textwrap.indent(part, "    ") for part in (survivor.diff, "\n".join(values))]
        heading = f"{proof.exercise}: a wrong {survivor.function} passes every test"
        yield "\n\n".join([heading, *parts, survivor.case])
    if more := len(proof.survivors) - len(shown):
        yield f"{proof.exercise}: {more} more survived; --all shows them"
    for diff in proof.equivalent if everything else ():
        yield f"{proof.exercise}: equivalent\n\n{textwrap.indent(diff, '    ')}"
