"""An agent of one command. Harbor's oracle would also upload a script and make it executable."""

import os

from harbor.agents.base import BaseAgent


class CommandAgent(BaseAgent):
    @staticmethod
    def name():
        return "command"

    def version(self):
        return "1"

    async def setup(self, environment):
        pass

    async def run(self, instruction, environment, context):
        await environment.exec(command=os.environ["AGENT_COMMAND"])
