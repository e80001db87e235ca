package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/world"
)

// liveFlags are those of check that are for a live system, and not for logs.
var liveFlags = []string{"world", "steps", "seed", "timeout"}

// A conforming is a use of check on a live system.
type conforming struct {
	*console
	name    string // of a world, or "" for a program
	world   worldChoice
	options agent.Options
}

// addConformance lets the check command test a live system too.
func addConformance(cmd *cobra.Command, c *console) {
	k := &conforming{console: c}
	cmd.Use = "check MODEL {LOG... | -- COMMAND...}"
	cmd.Short = "Report where a log or a live system departs from a model"
	cmd.Long += `

With a COMMAND as for run, or with --world, it tests that system against the model. If the system
departs, it prints a shortest failing sequence, and the exit code is 1.`
	cmd.Example += "\n  piaget check broker.json -- ./adapter --port 1883\n  piaget check broker.json --world new-broker.dot"
	flags := cmd.Flags()
	flags.StringVar(&k.name, "world", "", "test `WORLD`, as run names it, in place of a COMMAND")
	flags.IntVar(&k.options.Steps, "steps", 0, "test a live system for `N` steps (default: enough for any one extra state, and 10000 more)")
	flags.Uint64Var(&k.options.Seed, "seed", 0, "seed the random tests of a live system with `N`")
	k.world.addFlags(cmd)

	checkLogs := cmd.RunE
	cmd.Args = k.checkArguments
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if testsSystem(cmd) {
			return k.run(cmd, args[0], args[1:])
		}
		return checkLogs(cmd, args)
	}
}

func testsSystem(cmd *cobra.Command) bool {
	return cmd.ArgsLenAtDash() > 0 || cmd.Flags().Changed("world")
}

// checkArguments refuses what suits neither logs nor a live system.
func (k *conforming) checkArguments(cmd *cobra.Command, args []string) error {
	if !testsSystem(cmd) {
		if flag := firstGiven(cmd, liveFlags...); flag != "" {
			return fmt.Errorf("%s is for a live system; leave it out, or give a program after --", flag)
		}
		return arguments(2, math.MaxInt)(cmd, args)
	}
	var forLogs string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "format" && !slices.Contains(liveFlags, flag.Name) {
			forLogs = flag.Name
		}
	})
	switch dash, format := cmd.ArgsLenAtDash(), cmd.Flag("format").Value.String(); {
	case forLogs != "":
		return fmt.Errorf("--%s is for logs; leave it out to test a live system", forLogs)
	case format != "text" && format != "jsonl":
		return fmt.Errorf("a test of a live system has no format %q; use text or jsonl", format)
	case cmd.Flags().Changed("steps") && k.options.Steps < 1:
		return errors.New("--steps must be 1 or more")
	case dash < 0:
		return arguments(1, 1)(cmd, args)
	case dash != 1 || cmd.Flags().Changed("world"):
		return errors.New("give logs, --world or a program after --, and only one of these")
	case dash == len(args):
		return errors.New("nothing follows --; give a program and its arguments there")
	}
	return nil
}

func (k *conforming) run(cmd *cobra.Command, modelPath string, program []string) error {
	model, err := loadRules(modelPath, piaget.Load)
	if err != nil {
		return err
	}
	if len(program) == 0 {
		program = []string{k.name}
	}
	w, err := k.world.open(k.console, cmd, program)
	if err != nil {
		return err
	}
	defer k.closeWorld(w)
	counted := &countedWorld{World: w}
	stopProgress := k.showSteps("testing", &counted.steps)
	interrupt := k.catchInterrupt()
	result, err := agent.Conform(interrupt.stepping, counted, model, k.options)
	stopProgress()
	switch {
	case result.Failure != nil && err != nil:
		k.say("note: the sequence could not be shortened further: %v", err)
	case interrupt.happened():
		return errors.New("the test was interrupted, so there is no verdict")
	case err != nil:
		return err
	}
	if cmd.Flag("format").Value.String() == "jsonl" {
		encoder := json.NewEncoder(k.out)
		encoder.SetEscapeHTML(false)
		encoder.Encode(result)
	} else {
		k.print(result.String())
	}
	if !result.Conforms {
		return errFound
	}
	return nil
}

// A countedWorld counts its steps and resets, for the progress line.
type countedWorld struct {
	world.World
	steps atomic.Int64
}

func (w *countedWorld) Reset(seed uint64) (world.Outcome, error) {
	w.steps.Add(1)
	return w.World.Reset(seed)
}

func (w *countedWorld) Step(action []string) (world.Outcome, error) {
	w.steps.Add(1)
	return w.World.Step(action)
}
