"""Serves one Gymnasium world over piaget's JSON lines. Its argument is ID[,KEY=VALUE]...

A space is flattened into features, each one number or text. A column is what piaget sees as one sensor or
effector: a whole feature, or one digit of a feature that packs several, as Taxi's state does.
"""

from __future__ import annotations

import ast
import json
import math
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

# Worlds print, even from C and while they are imported, so the protocol keeps the real output to itself.
PROTOCOL = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
sys.stdout = sys.stderr


def say(message: dict[str, Any]) -> None:
    PROTOCOL.write(json.dumps(message) + "\n")
    PROTOCOL.flush()


def refuse(reason: str) -> NoReturn:
    say({"error": reason})
    sys.exit(1)


INSTALL = f"run `{sys.executable} -m pip install -U gymnasium`, or set PIAGET_PYTHON to a Python that has it"
try:
    import gymnasium
    import numpy as np
    from gymnasium import spaces
except ImportError as missing:
    refuse(f"Gymnasium cannot be imported ({missing}); {INSTALL}")

TIME_LIMIT = 1000  # for a world that has none, in which a poor policy would never end an episode
FEW = 32  # a discrete feature with more values is taken for a code, which has no order
MOST_LISTED = 4096
MOST_FEATURES = 4096  # a grid has fewer, and a camera's image more
RESERVED = {"action", "episode", "reward", "terminated", "truncated"}  # columns of a log
MASK = "action_mask"
REGISTER = "register a wrapped version in a module, and run gym:MODULE:ID"


@dataclass
class Feature:
    name: str
    start: int = 0
    size: int = 0  # of the range of whole numbers, or 0 for a measurement or a text
    low: float = -math.inf
    high: float = math.inf
    is_text: bool = False


@dataclass
class Column:
    name: str
    feature: int
    values: Sequence[int | str]  # empty for a measurement or a text
    stride: int = 1
    is_code: bool = False

    def spell(self, index: int) -> int | str:
        return str(self.values[index]) if self.is_code else self.values[index]

    def listed(self) -> list[int | str]:
        return [self.spell(index) for index in range(len(self.values))]

    def kind(self) -> list[int | str] | str:
        if self.values and not self.values[MOST_LISTED:]:
            return self.listed()
        return "symbol" if self.is_code else "number"


def parts(space: Any) -> Iterator[tuple[Any, Any]]:
    return iter(space.spaces.items()) if isinstance(space, spaces.Dict) else enumerate(space.spaces)


def features(space: Any, name: str, top: bool = True) -> list[Feature]:
    if isinstance(space, (spaces.Tuple, spaces.Dict)):
        prefix = "" if top and isinstance(space, spaces.Dict) else f"{name}_"
        return [f for key, part in parts(space) for f in features(part, f"{prefix}{key}", top=False)]
    if space.dtype is not None and space.dtype.kind == "U":  # Text, or a world's own space of strings
        return [Feature(name, is_text=True)]
    if not isinstance(space, (spaces.Discrete, spaces.MultiDiscrete, spaces.MultiBinary, spaces.Box)):
        refuse(
            f"{name} is a {type(space).__name__}, and piaget reads Discrete, MultiDiscrete, MultiBinary, Box, Text, "
            f"Tuple and Dict; {REGISTER} (see TransformObservation in gymnasium.wrappers)"
        )
    shape = space.shape or ()
    count = math.prod(shape)
    if count > MOST_FEATURES:
        refuse(
            f"{name} has the shape {shape}, and piaget reads at most {MOST_FEATURES} numbers of a space; "
            f"{REGISTER} (see ResizeObservation and TransformObservation in gymnasium.wrappers)"
        )
    names = [name] if count == 1 else ["_".join([name, *map(str, place)]) for place in np.ndindex(shape)]
    if isinstance(space, spaces.Box):
        return list(map(box_feature, names, space.low.ravel(), space.high.ravel()))
    if isinstance(space, spaces.MultiBinary):
        return [Feature(name, 0, 2) for name in names]
    sizes = space.n if isinstance(space, spaces.Discrete) else space.nvec
    return list(map(Feature, names, np.ravel(space.start).tolist(), np.ravel(sizes).tolist()))


def box_feature(name: str, low: Any, high: Any) -> Feature:
    if not isinstance(low, np.floating) and int(high) - int(low) < FEW:
        return Feature(name, int(low), int(high) - int(low) + 1)
    return Feature(name, low=shortest(low), high=shortest(high))


def flatten(space: Any, value: Any) -> list[Any]:
    if isinstance(space, (spaces.Tuple, spaces.Dict)):
        return [x for key, part in parts(space) for x in flatten(part, value[key])]
    array = np.ravel(value)
    return list(array if array.dtype.kind == "f" else array.tolist())


def unflatten(space: Any, numbers: Iterator[float]) -> Any:
    if isinstance(space, (spaces.Tuple, spaces.Dict)):
        value = {key: unflatten(part, numbers) for key, part in parts(space)}
        return value if isinstance(space, spaces.Dict) else tuple(value.values())
    if isinstance(space, spaces.Discrete):
        return np.int64(next(numbers))  # as the space's own samples are
    taken = numbers if space.dtype.kind == "f" else map(round, numbers)
    return np.fromiter(taken, space.dtype, math.prod(space.shape)).reshape(space.shape)


def name_columns(flat: list[Feature], names: Sequence[str], setting: str) -> list[Column]:
    """Gives each feature one NAME, or splits it among several NAME:SIZE or NAME:A|B|C, the highest digit first."""
    shown = ", ".join(f"{f.name}:{f.size}" if f.size else f.name for f in flat)
    misfit = f"{setting} must cover {shown}; give each a NAME, or NAME:SIZE or NAME:A|B parts that multiply to its size"
    waiting = list(names or [f.name for f in flat])
    columns = []
    for number, feature in enumerate(flat):
        stride = feature.size
        while True:
            if not waiting:
                refuse(misfit)
            name, _, form = waiting.pop(0).partition(":") if names else (waiting.pop(0), "", "")
            if not form and stride == feature.size:
                whole = range(feature.start, feature.start + feature.size)
                columns.append(Column(name, number, whole, is_code=feature.size > FEW or feature.is_text))
                break
            size = int(form) if form.isdecimal() else len(form.split("|"))
            if not form or not stride or not size or stride % size:
                refuse(misfit)
            stride //= size
            start = feature.start if size == feature.size else 0
            values = range(start, start + size) if form.isdecimal() else form.split("|")
            columns.append(Column(name, number, values, stride))
            if stride == 1:
                break
    if waiting:
        refuse(misfit)
    return columns


def shortest(number: Any) -> float:
    """By way of text, a float32 keeps its own few digits."""
    scalar: Any = number if np.isscalar(number) else np.ravel(number)[0]
    return float(str(scalar)) if isinstance(scalar, np.floating) else float(scalar)


def classic_names(env: Any) -> tuple[str, str]:
    """Returns the sensors' and the actions' names for one of Gymnasium's own worlds."""
    kind = type(env).__name__ if type(env).__module__.startswith("gymnasium.") else ""
    if kind == "FrozenLakeEnv":
        return f"row:{env.nrow} column:{env.ncol}", "left down right up"
    stands = "red|green|yellow|blue"
    return {
        "AcrobotEnv": ("cos1 sin1 cos2 sin2 velocity1 velocity2", "negative none positive"),
        "BlackjackEnv": ("player dealer usable_ace:no|yes", "stick hit"),
        "CartPoleEnv": ("position velocity angle angular_velocity", "left right"),
        "CliffWalkingEnv": ("row:4 column:12", "up right down left"),
        "Continuous_MountainCarEnv": ("position velocity", ""),
        "MountainCarEnv": ("position velocity", "left none right"),
        "PendulumEnv": ("cos sin angular_velocity", ""),
        "TaxiEnv": (
            f"row:5 column:5 passenger:{stands}|taxi destination:{stands}",
            "south north east west pickup dropoff",
        ),
    }.get(kind, ("", ""))


def choose_names(env: Any, setting: str, given: Any) -> list[str]:
    """Prefers the user's names to the world's own, which a wrapper that changes the space makes void."""
    space, place = ("observation_space", 0) if setting == "sensor_names" else ("action_space", 1)
    if given is None and getattr(env, space) is getattr(env.unwrapped, space):
        given = env.metadata.get(setting) or classic_names(env.unwrapped)[place].split()
    return [str(name) for name in given] if isinstance(given, (list, tuple)) else [str(given)] if given else []


def mask_flags(observation: Any, info: dict[str, Any]) -> list[bool]:
    mask = info.get(MASK, observation.get(MASK) if isinstance(observation, dict) else None)
    masks = () if mask is None else mask if isinstance(mask, tuple) else (mask,)
    return [bool(flag) for part in masks for flag in np.ravel(part)]


class Bridge:
    def __init__(self, env: Any, sensor_names: Any, action_names: Any, action_mask: bool) -> None:
        self.env = env
        self.actions = features(env.action_space, "action")
        if not all(0 < f.size <= MOST_LISTED or math.isfinite(f.high - f.low) for f in self.actions):
            refuse(
                f"its actions are {env.action_space}, and piaget needs bounded numbers or a choice among at most "
                f"{MOST_LISTED}; {REGISTER} (see TransformAction in gymnasium.wrappers)"
            )
        names = choose_names(env, "action_names", action_names)
        if len(self.actions) == 1 and self.actions[0].size and names and ":" not in names[0]:
            if len(names) != self.actions[0].size:
                refuse(f"action_names has {len(names)} names; give one for each of the {self.actions[0].size} actions")
            names = ["action:" + "|".join(names)]
        self.effectors = name_columns(self.actions, names, "action_names")
        self.indices = {c.name: {value: i for i, value in enumerate(c.listed())} for c in self.effectors}

        self.space = env.observation_space
        self.masks: dict[str, tuple[int, dict[str, Any]]] = {}  # by sensor: its flag, and what that allows
        if action_mask:
            self.find_masks()
        self.observations = features(self.space, "obs")
        for feature in self.observations:
            if feature.name.lower() in RESERVED or feature.name in self.indices:
                feature.name = f"obs_{feature.name}"
        names = choose_names(env, "sensor_names", sensor_names)
        self.sensors = name_columns(self.observations, names, "sensor_names")
        for columns, setting in (self.sensors, "sensor_names"), (self.effectors, "action_names"):
            if len({column.name for column in columns}) < len(columns):
                refuse(f"two features have one name; give each its own with {setting}=[...]")

    def find_masks(self) -> None:
        """Gives each value of an action a sensor, if a reset shows a flag for each, in its info or its observation."""
        if len(self.effectors) > len(self.actions):  # a flag would be for values of several effectors together
            return
        flags = mask_flags(*self.env.reset(seed=0))
        offers = [(column.name, value) for column in self.effectors for value in column.listed()]
        if len(flags) != len(offers):
            return
        for place, (effector, value) in enumerate(offers):
            name = f"can_{value}" if len(self.effectors) == 1 else f"can_{effector}_{value}"
            self.masks[name] = place, {effector: value}
        if isinstance(self.space, spaces.Dict):
            self.space = spaces.Dict([(key, part) for key, part in parts(self.space) if key != MASK])

    def greeting(self) -> dict[str, Any]:
        spec = self.env.spec or self.env.unwrapped.spec
        limit = f", truncated after {spec.max_episode_steps} steps" if spec.max_episode_steps else ""
        return {
            "piaget": 1,
            "actions": {column.name: self.offer(column) for column in self.effectors},
            "sensors": {column.name: column.kind() for column in self.sensors}
            | {name: {"allows": part} for name, (_, part) in self.masks.items()},
            "reward": True,
            "source": f"{spec.id} in Gymnasium {gymnasium.__version__}{limit}",
        }

    def offer(self, effector: Column) -> Any:
        feature = self.actions[effector.feature]
        if effector.values:
            return effector.listed()
        return {"low": feature.low, "high": feature.high} if feature.low < feature.high else [feature.low]

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if "reset" in request:
            return self.sense(*self.env.reset(seed=request["reset"]))
        numbers = [feature.start for feature in self.actions]
        for column in self.effectors:
            value = request["step"][column.name]
            numbers[column.feature] += column.stride * self.indices[column.name][value] if column.values else value
        action = unflatten(self.env.action_space, iter(numbers))
        observation, reward, terminated, truncated, info = self.env.step(action)
        outcome = {"reward": shortest(reward), "terminated": bool(terminated), "truncated": bool(truncated)}
        return self.sense(observation, info) | outcome

    def sense(self, observation: Any, info: dict[str, Any]) -> dict[str, Any]:
        numbers = flatten(self.space, observation)
        if len(numbers) != len(self.observations) or any(
            f.size and not 0 <= int(x) - f.start < f.size for f, x in zip(self.observations, numbers)
        ):
            return {"error": f"the observation {observation} is not in its space, {self.env.observation_space}"}
        seen: dict[str, float | str | None] = {}
        for column in self.sensors:
            x = numbers[column.feature]
            if column.values:
                index = (int(x) - self.observations[column.feature].start) // column.stride
                seen[column.name] = column.spell(index % len(column.values))
            elif isinstance(x, (str, int)):
                seen[column.name] = x
            else:
                seen[column.name] = shortest(x) if math.isfinite(x) else None
        flags = mask_flags(observation, info) if self.masks else []
        if len(flags) == len(self.masks):
            seen |= {name: flags[place] for name, (place, _) in self.masks.items()}
        return {"obs": seen}


def split(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    items, depth, quote = [""], 0, ""
    for char in text:
        if quote:
            quote = "" if char == quote else quote
        elif char in "'\"":
            quote = char
        else:
            depth += (char in "([{") - (char in ")]}")
        if char == "," and not depth and not quote:
            items.append("")
        else:
            items[-1] += char
    return [item.strip() for item in items]


def literal(text: str) -> Any:
    """Reads a value as Python or JSON would. Other words need no quotes, which a shell would take away."""
    for read in ast.literal_eval, json.loads:
        try:
            return read(text)
        except (ValueError, SyntaxError):
            pass
    return [literal(item) for item in split(text[1:-1])] if text[:1] + text[-1:] == "[]" else text


def make(name: str, settings: dict[str, Any]) -> Any:
    if ":" in name:
        sys.path.insert(0, os.getcwd())
    try:
        env = gymnasium.make(name, **settings)
    except gymnasium.error.UnregisteredEnv as error:
        refuse(f"{error} Check the ID or, for a world that a module registers, write gym:MODULE:ID")
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        refuse(str(error))
    if "max_episode_steps" not in settings and env.spec and env.spec.max_episode_steps is None:
        return gymnasium.wrappers.TimeLimit(env, TIME_LIMIT)
    return env


def main() -> None:
    if gymnasium.__version__.startswith("0."):
        refuse(f"Gymnasium is {gymnasium.__version__}, and piaget needs 1.0 or later; {INSTALL}")
    name, *items = split(sys.argv[1])
    if not name or not all("=" in item for item in items):
        refuse("write gym:ID, with any settings after commas, as in gym:FrozenLake-v1,map_name=8x8")
    settings = {key.strip(): literal(value.strip()) for key, _, value in (item.partition("=") for item in items)}
    names = settings.pop("sensor_names", None), settings.pop("action_names", None)
    action_mask = bool(settings.pop(MASK, True))
    with make(name, settings) as env:
        bridge = Bridge(env, *names, action_mask)
        say(bridge.greeting())
        for line in sys.stdin.buffer:
            say(bridge.answer(json.loads(line)))


if __name__ == "__main__":
    main()
