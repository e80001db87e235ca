"""Worlds with every kind of space, and with bad habits."""

from __future__ import annotations

import os

import gymnasium
import numpy as np
from gymnasium import spaces

print("imported")


class Mirror(gymnasium.Env):
    """Shows its last action, and prints from Python and from below it."""

    action_space = spaces.Dict(
        dial=spaces.Discrete(3, start=-1),
        keys=spaces.Tuple([spaces.MultiDiscrete([2, 3], start=[0, 5]), spaces.MultiBinary(2)]),
    )
    observation_space = spaces.Dict(
        code=spaces.Discrete(100_000),
        last=action_space,
        level=spaces.Box(-np.inf, np.inf, (2,), np.float32),
        reward=spaces.Box(1, 4, (), np.int64),
    )

    def show(self, action):
        print("chatter")
        os.write(1, b"more chatter\n")
        level = np.array([0.1, np.inf], np.float32)
        return {"code": np.int64(99_999), "last": action, "level": level, "reward": np.array(4)}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.action_space.seed(seed)
        return self.show(self.action_space.sample()), {}

    def step(self, action):
        assert self.action_space.contains(action)
        return self.show(action), np.float32(0.5), np.False_, np.True_, {}


class Clock(gymnasium.Env):
    """Packs two features into one, names them itself, and runs off its own space."""

    metadata = {"sensor_names": ["half:am|pm", "hour:12"], "action_names": ["wait", "tick", "break"]}  # noqa: RUF012
    action_space = spaces.Discrete(3, start=10)

    def __init__(self, hour=0, space=None):
        self.first = hour
        self.observation_space = space or spaces.Discrete(24, start=100)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.hour = self.first
        return 100 + self.hour, {}

    def step(self, action):
        if action == 12:
            raise RuntimeError("the spring broke")
        self.hour += action - 10
        return 100 + self.hour, 0, False, False, {}


class Ladder(gymnasium.Env):
    """Forbids climbing from the top rung, and pays in float32."""

    observation_space = spaces.Discrete(2)
    action_space = spaces.Discrete(2)

    def show(self) -> dict[str, np.ndarray]:
        return {"action_mask": np.array([1, self.rung == 0], np.int8)}

    def reset(self, *, seed: int | None = None, options: None = None) -> tuple[int, dict]:
        super().reset(seed=seed)
        self.rung = 0
        return self.rung, self.show()

    def step(self, action: np.int64) -> tuple[int, np.float32, bool, bool, dict]:
        assert self.show()["action_mask"][action]
        self.rung = action.item()
        return self.rung, np.float32(0.1), False, False, self.show()


class SeenLadder(gymnasium.ObservationWrapper):
    """Has its mask in the observation."""

    def __init__(self):
        super().__init__(Ladder())
        self.observation_space = spaces.Dict(action_mask=spaces.MultiBinary(2), rung=spaces.Discrete(2))

    def observation(self, observation):
        return self.unwrapped.show() | {"rung": observation}


class Board(gymnasium.Env):
    """Takes numbers, and shows them in a grid beside a text."""

    action_space = spaces.Tuple([spaces.Box(-0.1, 0.3, (1,), np.float32), spaces.Box(0, 100, (1,), np.int64)])
    observation_space = spaces.Dict(grid=spaces.Box(-1, 100, (2, 2), np.float32), note=spaces.Text(20))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return {"grid": np.zeros((2, 2), np.float32), "note": "blank"}, {}

    def step(self, action):
        assert self.action_space.contains(action)
        grid = np.array([[0, action[0][0]], [action[1][0], 1]], np.float32)
        return {"grid": grid, "note": "written"}, 0, False, False, {}


gymnasium.register("SeenLadder-v0", lambda: SeenLadder())
gymnasium.register("Board-v0", Board)
gymnasium.register("Ladder-v0", Ladder)
gymnasium.register("Mirror-v0", Mirror)
gymnasium.register("Clock-v0", Clock)
gymnasium.register("Camera-v0", Clock, kwargs={"space": spaces.Box(0, 255, (64, 64, 3), np.uint8)})
gymnasium.register(
    "Queue-v0", Clock, kwargs={"space": spaces.Tuple([spaces.Sequence(spaces.Discrete(2))])}, disable_env_checker=True
)
gymnasium.register("Unbounded-v0", lambda: gymnasium.wrappers.ClipAction(gymnasium.make("Pendulum-v1")))
gymnasium.register("Flat-v0", lambda: gymnasium.wrappers.FlattenObservation(Clock()))
