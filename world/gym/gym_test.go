package gym

import (
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/command"
)

func needGymnasium(t *testing.T) {
	if os.Getenv(PythonVariable) == "" || testing.Short() {
		t.Skipf("needs %s set to a Python that has Gymnasium, and no -short", PythonVariable)
	}
}

func open(t *testing.T, name string) *command.World {
	t.Helper()
	needGymnasium(t)
	t.Chdir("testdata")
	w, err := Open(t.Context(), name, command.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	})
	return w
}

// play returns the last outcome of an episode, with its whole reward. Commas part an action's effectors.
func play(w world.World, seed uint64, actions string) (world.Outcome, error) {
	outcome, err := w.Reset(seed)
	for action := range strings.FieldsSeq(actions) {
		if total := outcome.Reward; err == nil {
			outcome, err = w.Step(strings.Split(action, ","))
			outcome.Reward += total
		}
	}
	return outcome, err
}

// describe words an outcome as "row=3 column=11 reward=-13 terminated".
func describe(spec world.Spec, o world.Outcome) string {
	var text strings.Builder
	for i, sensor := range spec.Sensors {
		fmt.Fprintf(&text, "%s=%s ", sensor.Name, o.Sensors[i])
	}
	fmt.Fprintf(&text, "reward=%v", o.Reward)
	if o.Terminated {
		text.WriteString(" terminated")
	}
	if o.Truncated {
		text.WriteString(" truncated")
	}
	return text.String()
}

func TestEpisodes(t *testing.T) {
	for name, episodes := range map[string]map[string]string{
		"CliffWalking": {
			"up" + strings.Repeat(" right", 11) + " down": "row=3 column=11 reward=-13 terminated",
			strings.Repeat("left ", 1000):                 "row=3 column=0 reward=-1000 truncated",
		},
		`FrozenLake-v1, is_slippery=false, desc=["SFF",'FHG'], max_episode_steps=4`: {
			"right right down":   "row=1 column=2 reward=1 terminated",
			"down up right left": "row=0 column=0 reward=0 truncated",
		},
		"FrozenLake-v1,map_name=8x8,is_slippery=False,sensor_names=cell,action_names=[w,s,e,n]": {"s e": "cell=9 reward=0"},
		"odd_worlds:Clock-v0,hour=11":            {"wait": "half=am hour=11 reward=0", "tick tick": "half=pm hour=1 reward=0"},
		"odd_worlds:Ladder-v0":                   {"1": "obs=1 can_0=true can_1=false reward=0.1", "1 0": "obs=0 can_0=true can_1=true reward=0.2"},
		"odd_worlds:Ladder-v0,action_mask=false": {"1": "obs=1 reward=0.1"},
		"odd_worlds:SeenLadder-v0":               {"1": "rung=1 can_0=true can_1=false reward=0.1"},
		"odd_worlds:Board-v0":                    {"0.3,41.7": "grid_0_0=0 grid_0_1=0.3 grid_1_0=42 grid_1_1=1 note=written reward=0"},
		"odd_worlds:Mirror-v0": {
			"-1,1,7,0,1": "code=99999 last_dial=-1 last_keys_0_0=1 last_keys_0_1=7 last_keys_1_0=0 last_keys_1_1=1 " +
				"level_0=0.1 level_1= obs_reward=4 reward=0.5 truncated",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := open(t, name)
			for actions, want := range episodes {
				outcome, err := play(w, 1, actions)
				if err != nil {
					t.Fatal(err)
				}
				if got := describe(w.Spec(), outcome); got != want {
					t.Errorf("got  %s\nwant %s", got, want)
				}
			}
		})
	}
}

// The truth is what Gymnasium itself gives for the same seed, with the actions by their documented numbers.
func TestClassicWorldsAgreeWithGymnasium(t *testing.T) {
	needGymnasium(t)
	cases := []struct{ id, actions, numbers, sensors string }{
		{"Taxi", "south south east north west west pickup", "0,0,2,1,3,3,4",
			`"row=%d column=%d passenger=%s destination=%s" % (*(d := list(env.unwrapped.decode(obs)))[:2], *("red green yellow blue taxi".split()[i] for i in d[2:])) + "".join(f" can_{a}={str(bool(f)).lower()}" for a, f in zip("south north east west pickup dropoff".split(), env.unwrapped.action_mask(obs)))`},
		{"Blackjack", "hit", "1", `"player=%d dealer=%d usable_ace=%s" % (*obs[:2], "yes" if obs[2] else "no")`},
		{"CartPole", "left right right", "0,1,1", `"position=%s velocity=%s angle=%s angular_velocity=%s" % plain(obs)`},
		{"MountainCar", "left none right right", "0,1,2,2", `"position=%s velocity=%s" % plain(obs)`},
		{"Pendulum", "-2 0.25 1.5", "*numpy.float32([[-2],[.25],[1.5]]),", `"cos=%s sin=%s angular_velocity=%s" % plain(obs)`},
		{"Acrobot", "negative none positive", "0,1,2", `"cos1=%s sin1=%s cos2=%s sin2=%s velocity1=%s velocity2=%s" % plain(obs)`},
	}
	const seeds = 10
	script := "import gymnasium, numpy\nplain = lambda obs: tuple(numpy.format_float_positional(x, trim='-') for x in obs)\n"
	for _, c := range cases {
		script += fmt.Sprintf("env = gymnasium.make(%q)\nfor seed in range(%d):\n env.reset(seed=seed)\n"+
			" obs = [env.step(a) for a in [%s]][-1][0]\n print(%s)\n", c.id, seeds, c.numbers, c.sensors)
	}
	output, err := exec.Command(os.Getenv(PythonVariable), "-c", script).Output()
	if err != nil {
		t.Fatal(err)
	}
	truth := strings.Split(string(output), "\n")
	for i, c := range cases {
		t.Run(c.id, func(t *testing.T) {
			w := open(t, c.id)
			for seed := range seeds {
				outcome, err := play(w, uint64(seed), c.actions)
				if err != nil {
					t.Fatal(err)
				}
				if got, want := describe(w.Spec(), outcome), strings.TrimSpace(truth[i*seeds+seed]); !strings.HasPrefix(got, want+" reward=") {
					t.Errorf("seed %d: got %s, want %s", seed, got, want)
				}
			}
			if err := world.Check(w); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestKindsOfSensor(t *testing.T) {
	sensors := open(t, "odd_worlds:Mirror-v0").Spec().Sensors
	for i, want := range map[int]world.Sensor{
		0: {Name: "code"},
		1: {Name: "last_dial", Number: true, Values: []string{"-1", "0", "1"}},
		6: {Name: "level_0", Number: true},
		8: {Name: "obs_reward", Number: true, Values: []string{"1", "2", "3", "4"}},
	} {
		if !reflect.DeepEqual(sensors[i], want) {
			t.Errorf("got %+v, want %+v", sensors[i], want)
		}
	}
}

func TestWrapperVoidsNames(t *testing.T) {
	if sensors := open(t, "odd_worlds:Flat-v0").Spec().Sensors; len(sensors) != 24 || sensors[0].Name != "obs_0" {
		t.Errorf("got %+v", sensors)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

func TestFaultyWorld(t *testing.T) {
	w := open(t, "odd_worlds:Clock-v0,hour=23")
	_, err := play(w, 0, "tick")
	wantError(t, err, "124 is not in its space")
	_, err = play(w, 0, "break")
	wantError(t, err, "RuntimeError: the spring broke")
}

func TestRefusals(t *testing.T) {
	needGymnasium(t)
	t.Chdir("testdata")
	for name, remedy := range map[string]string{
		"odd_worlds:Unbounded-v0":                     "needs bounded numbers",
		"odd_worlds:Camera-v0":                        "has the shape (64, 64, 3)",
		"odd_worlds:Queue-v0":                         "obs_0 is a Sequence",
		"Clock-v0":                                    "write gym:MODULE:ID",
		"CartPole-v1,fast":                            "settings after commas",
		"CartPole-v1,fast=1":                          "unexpected keyword argument 'fast'",
		"CartPole-v1,action_names=[a,b,c]":            "each of the 2 actions",
		"FrozenLake-v1,sensor_names=[row:4,column:5]": "sensor_names must cover obs:16",
		"MountainCar-v0,sensor_names=[x,x]":           "two features have one name",
	} {
		_, err := Open(t.Context(), name, command.Options{})
		wantError(t, err, remedy)
	}
}

func TestWithoutPython(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for python, remedy := range map[string]string{"": "there is no Python on PATH; install it", "cobra": `PIAGET_PYTHON is "cobra"`} {
		t.Setenv(PythonVariable, python)
		_, err := Open(t.Context(), "Taxi", command.Options{})
		wantError(t, err, remedy)
	}
}

func TestWithoutGymnasium(t *testing.T) {
	if _, err := findPython(); err != nil {
		t.Skip(err)
	}
	folder := t.TempDir()
	if err := os.WriteFile(folder+"/gymnasium.py", []byte("raise ModuleNotFoundError('absent')"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PYTHONPATH", folder)
	_, err := Open(t.Context(), "Taxi", command.Options{})
	wantError(t, err, "-m pip install -U gymnasium")
}
