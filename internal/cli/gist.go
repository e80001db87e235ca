package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
)

// gistFlags are the flags of run that only the gist agent takes.
type gistFlags struct {
	steps []string
}

func (g *gistFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&g.steps, "use", nil, "offer the plan in `MODEL` as one step of the new plan; may be repeated")
}

// configureGist adds the plans of --use, and the goal of a plan that is transferred.
func (l *liveLearning) configureGist(cmd *cobra.Command, c *agent.Config, spec world.Spec) (err error) {
	if l.continues() && l.base.Gist() != nil {
		if given := cmd.Flags().Changed; given("setting") || given("use") || given("goal") && c.Task.Goal != l.base.Gist().Goal() {
			return fmt.Errorf("the plan in %s keeps its goal, setting and steps; leave those flags out, add --transfer, or build on it with --use instead of --from", l.from)
		}
		return nil
	}
	if c.Use, err = l.loadSteps(); err != nil || !l.transfer || l.base.Gist() == nil {
		return err
	}
	if l.base.Steps() > 0 {
		l.say("note: the plan in %s is transferred, and its rules are not", l.from)
	}
	if old := l.base.Gist().Goal(); c.Task.Goal == "" && spec.Goal == "" && old != "" {
		if _, err := world.NewGoal(old, spec.Sensors); err == nil {
			c.Task.Goal = old
		} else {
			l.say("note: the old goal, %s, does not fit this world's sensors, and is left behind", old)
		}
	}
	l.print(report.Transfer(l.base.Layout(), spec.Layout()) + "\n")
	return nil
}

func (l *liveLearning) loadSteps() (steps []gist.Step, err error) {
	for _, path := range l.gist.steps {
		if err := cmp.Or(checkModelTarget(l.output, modelFiles(path)...), checkTarget("--record", l.record, modelFiles(path)...)); err != nil {
			return nil, err
		}
		model, err := piaget.Load(path)
		if err != nil {
			return nil, err
		}
		if model.Gist() == nil {
			return nil, noPlan(path)
		}
		steps = append(steps, gist.Step{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Gist: model.Gist()})
	}
	return steps, nil
}

func noPlan(path string) error {
	return fmt.Errorf("%s holds no plan; learn one with `piaget run WORLD --agent gist -o MODEL`", path)
}
