"""One command as the solver, and one as the scorer. inspect.js writes job.json."""

import json
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import solver
from inspect_ai.util import sandbox

JOB = json.loads(Path(__file__).with_name("job.json").read_text())


@solver
def agent_command():
    async def solve(state, generate):
        await sandbox().exec(["sh", "-c", JOB["agent"]])
        return state

    return solve


@scorer(metrics=[accuracy()])
def test_command():
    async def score(state, target):
        result = await sandbox().exec(["sh", "-c", JOB["test"]])
        return Score(value=CORRECT if result.success else INCORRECT)

    return score


@task
def trivial():
    samples = [Sample(id=name, input=JOB["instruction"]) for name in JOB["ids"]]
    return Task(dataset=samples, solver=agent_command(), scorer=test_command())
