package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/command"
)

func worldsCommand(c *console) *cobra.Command {
	var choice worldChoice
	cmd := &cobra.Command{
		Use:   "worlds [WORLD | -- COMMAND...]",
		Short: "List the built-in worlds, or describe and check one",
		Long: `List the built-in worlds. Given a WORLD, describe it, and act on it for a while to check
that it keeps to its description. WORLD is a built-in name, the .dot file of a Mealy machine,
a .POMDP file, a saved model (.json), or gym:ID for a world of Gymnasium.

A COMMAND is a program that speaks JSON lines on its standard streams, and ends when its input closes:

  <- {"piaget": 1, "actions": ["run", "crawl"], "sensors": {"distance": "number", "seen": "symbol"}, "reward": true}
  -> {"reset": 42}
  <- {"obs": {"distance": 310.5, "seen": "no"}}
  -> {"step": "run"}
  <- {"obs": {"distance": 306.5, "seen": "no"}, "reward": -1, "terminated": false, "truncated": false}

The check takes up to 1,200 random actions, so do not point it at a system that they could harm.`,
		Example: `  piaget worlds
  piaget worlds drink-machine
  piaget worlds broker.dot
  piaget worlds gym:FrozenLake-v1,map_name=8x8
  piaget worlds -- python3 adapter.py`,
		Args: worldArguments(0),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				w, err := choice.open(c, cmd, args)
				if err != nil {
					return err
				}
				return describeWorld(c, choice.name, w)
			}
			for _, entry := range builtin.Catalogue() {
				fmt.Fprintf(c.out, "%-14s %s\n", entry.Name, entry.Summary)
			}
			return nil
		},
	}
	choice.addFlags(cmd)
	return cmd
}

func describeWorld(c *console, name string, w world.World) error {
	c.print(name + "\n" + report.World(w.Spec()))
	watched := &watchedWorld{World: w, shown: make([]bool, len(w.Spec().Sensors))}
	stopProgress := c.showProgress(func() string { return fmt.Sprintf("checking: %d steps", watched.steps.Load()) })
	fault := world.Check(watched)
	stopProgress()
	var notes []string
	if _, outside := w.(*command.World); outside {
		if divergence, ok := errors.AsType[*world.Divergence](fault); ok {
			fault, notes = nil, append(notes, fmt.Sprintf("It does not repeat itself (%s: %s). That is normal for a noisy device. "+
				"Otherwise, make a reset clear all state and seed all chance.", divergence.Place, divergence.Difference))
		}
	}
	if err := cmp.Or(fault, world.Close(w)); errors.Is(err, context.Canceled) {
		return errors.New("the check was interrupted")
	} else if err != nil {
		return fmt.Errorf("%s fails its check: %w", name, err)
	}
	for i, sensor := range w.Spec().Sensors {
		if !watched.shown[i] {
			notes = append(notes, fmt.Sprintf("Sensor %q never had a value.", sensor.Name))
		}
	}
	if len(notes) > 0 {
		c.print("It can be used, but:\n  " + strings.Join(notes, "\n  ") + "\n")
	} else {
		c.print("It passed its check.\n")
	}
	return nil
}

// A watchedWorld counts its steps, and notes which sensors have shown a value.
type watchedWorld struct {
	world.World
	steps atomic.Int64
	shown []bool
}

func (w *watchedWorld) Reset(seed uint64) (world.Outcome, error) { return w.watch(w.World.Reset(seed)) }

func (w *watchedWorld) Step(action []string) (world.Outcome, error) {
	return w.watch(w.World.Step(action))
}

func (w *watchedWorld) watch(outcome world.Outcome, err error) (world.Outcome, error) {
	w.steps.Add(1)
	for i := range min(len(w.shown), len(outcome.Sensors)) {
		w.shown[i] = w.shown[i] || outcome.Sensors[i] != ""
	}
	return outcome, err
}
