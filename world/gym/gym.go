// Package gym opens the worlds of Gymnasium, through a Python bridge that speaks the protocol of
// package [command]. It needs Python and Gymnasium 1.0 or later.
package gym

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"

	"github.com/piaget/piaget/world/command"
)

// Prefix starts the name of a Gymnasium world.
const Prefix = "gym:"

// PythonVariable is the environment variable that names the Python to use, in place of the first on PATH.
const PythonVariable = "PIAGET_PYTHON"

//go:embed bridge.py
var bridge string

// loader runs the bridge without the working folder on the import path, where -c puts it and
// where a file such as random.py would replace a library.
const loader = `import sys; sys.path[:] = filter(None, sys.path); exec(compile(sys.argv.pop(1), "bridge.py", "exec"))`

// Open starts a world as [command.Start] does. The name is an ID such as "FrozenLake-v1", or MODULE:ID
// for a world that a module registers. Settings may follow: "FrozenLake-v1,map_name=8x8". They are
// passed to gymnasium.make, apart from sensor_names, action_names and action_mask, which docs/live-worlds.md explains.
func Open(ctx context.Context, name string, options command.Options) (*command.World, error) {
	python, err := findPython()
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", Prefix, name, err)
	}
	w, err := command.Start(ctx, []string{python, "-c", loader, bridge, name}, options)
	if err != nil {
		return nil, fmt.Errorf("%s%s: %w", Prefix, name, err)
	}
	return w, nil
}

func findPython() (string, error) {
	if name := os.Getenv(PythonVariable); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which cannot be run; set it to a Python that has Gymnasium", PythonVariable, name)
		}
		return path, nil
	}
	// Every virtual environment has "python". On Windows, "python3" may only open a shop.
	for _, name := range []string{"python", "python3"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("there is no Python on PATH; install it and run `python -m pip install gymnasium`, or set %s to a Python that has Gymnasium", PythonVariable)
}
