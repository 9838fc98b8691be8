"""Handoff: Set Up Agent."""

import asyncio
import shutil

from handoff_lsp.agents.profiles import AGENTS
from handoff_lsp.agents.setup import apply_plan, plan_setup
from handoff_lsp.lsp.actions import Call
from handoff_lsp.lsp.client import Option
from handoff_lsp.lsp.session import Session

_SCOPES = [Option("This project", "files that you can commit"), Option("All my projects", "your user settings")]


async def set_up_agent(session: Session, call: Call) -> None:
    client, agents = session.client, list(AGENTS.values())
    if (index := await client.pick("Set up which agent?", [Option(agent.title) for agent in agents])) is None:
        return
    # Project settings may hold no path of this machine, so they need `handoff` on PATH.
    on_path = await asyncio.to_thread(shutil.which, "handoff")
    if (scope := await client.pick("Set it up for", _SCOPES) if on_path else 1) is None:
        return
    bounds = (await asyncio.to_thread(call.folder.project)).bounds
    plan = await asyncio.to_thread(plan_setup, agents[index], None if scope else bounds)
    async with session.acting:
        await asyncio.to_thread(apply_plan, plan)
    edited = [
        f"Kept your own {each.path.parent.name} skill." for each in plan.changes if "edited" in (each.reason or "")
    ]
    client.tell(" ".join([f"{agents[index].title} is set up in {plan.changes[0].path}.", *edited, *plan.notes]))
