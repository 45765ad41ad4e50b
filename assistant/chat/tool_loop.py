"""Has the model plan a tool request in unusual words: it thinks, acts and refines in turn (ReMem), under a grammar."""

from collections.abc import Generator, Sequence
from threading import Event

from assistant.base.text import one_line
from assistant.learning.guidance import Guidance
from assistant.tools.calls import Call, PlannedCall
from assistant.tools.grammar import grammar_for
from assistant.tools.registry import TOOLS
from assistant.tools.schema import call_from
from models.chat_model import ChatModel, collected
from models.grammar import literal, one_of
from models.lanes import Lane, Priority
from models.turns import Turn
from storage.records import Experience

# Runs in sleep's model context, so that the conversation stays in the chat's context.
LANE = Lane("tools", Priority.BACKGROUND)
MOST_MOVES, MOST_REFUSALS, MOVE_TOKENS, RESULT_CHARACTERS = 10, 2, 80, 160
THINK, REFINE, DONE = "think: ", "refine: drop example ", "done"

INSTRUCTIONS = "\n".join(
    [
        "Do the task with these tools, one call at a time. Copy the arguments from the task.",
        *(f"{name}({', '.join(tool.parameters)}) {tool.about}" for name, tool in TOOLS.items() if tool.parameters),
        'The argument "it" is the last result. You may also think, or refine by dropping an example that misleads.',
    ]
)
SHOWN_HOW = (
    ("Task: The bins go out Tuesday night, so nudge me then", 'remind("The bins go out", "Tuesday night")'),
    ("Task: We have run out of string. Stick it on my hardware list", 'add("string", "hardware")'),
    ("Task: Work out 6 tickets at 14 each and put it on my trip list", f"{THINK}multiply first, then add the result"),
    ("Go on.", 'calculate("6 * 14")'),
    ("Result: 6 * 14 = 84", 'add("it", "trip")'),
)
# A plan yields calls, and is sent the result of each and whether the call succeeded.
Plan = Generator[Call, tuple[str, bool], None]


def planned(
    model: ChatModel, task: str, steps: Sequence[PlannedCall], lists: Sequence[str], guidance: Guidance, stop: Event
) -> Plan:
    """Yields the calls for `steps`, with the model writing any that are missing.

    The steps keep their order, and the model cannot add a step.
    """
    left, examples = list(steps), dict(enumerate(guidance.examples, 1))
    failures = [f"This failed: {_summary(case)}" for case in guidance.failures]
    moves = [Turn("user", "\n".join([f"Task: {task}", *failures, *(advice.text for advice in guidance.advice)]))]
    refusals, acted, has_thought = 0, False, False

    def next_move(step: PlannedCall) -> str:
        turns = [*_opening(examples), *moves]
        if model.prompt_length(turns) + MOVE_TOKENS > model.profile.background_tokens:
            return DONE
        if model.profile.structured_output != "grammar":
            return str(_call_without_a_grammar(model, turns, step, lists, acted, stop) or DONE)
        others = [f"{literal(THINK)} [a-z] [a-z0-9 ,]{{8,80}}"] * (not has_thought) + [literal(DONE)] * bool(refusals)
        others += [f"{literal(REFINE)} {one_of(map(str, examples))}"] * bool(examples and not has_thought)
        grammar = grammar_for(step, lists, acted, others)
        return collected(model.stream(turns, LANE, MOVE_TOKENS, grammar=grammar, stop=stop))[0]

    for _ in range(MOST_MOVES):
        if not left or refusals >= MOST_REFUSALS:
            return
        step = left[0]
        move = str(step.call or next_move(step))
        has_thought, answer = True, "Go on."
        if move.startswith(REFINE):
            examples.pop(int(move.removeprefix(REFINE)))
            continue
        if not move.startswith(THINK):
            if not (call := Call.parse(move)) or call.tool != step.tool:
                return
            result, succeeded = yield call
            if succeeded or step.call:
                left.pop(0)
            refusals, acted, has_thought = refusals + (not succeeded), acted or succeeded, False
            answer = f"{'Result' if succeeded else 'Failed'}: {one_line(result, RESULT_CHARACTERS)}"
        moves += [Turn("assistant", move), Turn("user", answer)]


def _call_without_a_grammar(
    model: ChatModel, turns: list[Turn], step: PlannedCall, lists: Sequence[str], has_result: bool, stop: Event
) -> Call | None:
    """Asks for the step's arguments as JSON. Nothing holds the model to the user's words, so they are checked."""
    keys = ", ".join(TOOLS[step.tool].parameters)
    turns = [*turns, Turn("user", f"Give the arguments of {step.tool} as a JSON object with the keys: {keys}.")]
    answer, _ = collected(model.stream(turns, LANE, MOVE_TOKENS, schema=TOOLS[step.tool].schema, stop=stop))
    return call_from(answer, step, lists, has_result)


def _opening(examples: dict[int, Experience]) -> list[Turn]:
    exchanges = list(SHOWN_HOW)
    for number, case in examples.items():
        for place, call in enumerate((case.answer or "").splitlines()):
            exchanges.append(("Result: ok" if place else f"Example {number}. Task: {case.text}", call))
    turns = (turn for given, move in exchanges for turn in (Turn("user", given), Turn("assistant", move)))
    return [Turn("system", INSTRUCTIONS), *turns]


def _summary(case: Experience) -> str:
    return one_line(f"{case.attempt} for “{case.text}”. {case.feedback or ''}", 2 * RESULT_CHARACTERS)
