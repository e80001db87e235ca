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

// testTrials is the number on which a newly learned gist is scored, in a simulated world.
const testTrials = 50

// gistFlags are the flags of run that only the gist agent takes.
type gistFlags struct {
	setting string
	steps   []string
}

func (g *gistFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&g.setting, "setting", "default", "the `NAME` of the learner's setting: default, or paper for the method as published")
	flags.StringArrayVar(&g.steps, "use", nil, "offer the plan in `MODEL` as one step of the new plan; may be repeated")
}

// pursue learns a gist, or follows one.
func (l *liveLearning) pursue(cmd *cobra.Command, w world.World) error {
	if l.frozen {
		return l.followGist(w)
	}
	learner, err := l.newGistLearner(cmd, w.Spec())
	if err != nil {
		return err
	}
	interrupt := l.catchInterrupt()
	var training gist.Score
	tally, failure := l.drive(w, func() (tally agent.Tally, err error) {
		tally, training, err = agent.Train(interrupt.stepping, w, learner, l.acting)
		return tally, err
	})
	if tally.Steps == 0 {
		return failure
	}
	g := learner.Gist()
	var model *piaget.Model
	if l.continues() {
		model = l.base.WithGist(g)
	} else if model, err = piaget.NewGistModel(w.Spec().Layout(), g); err != nil {
		return err
	}
	if l.output != "" {
		if err := model.Save(l.output); err != nil {
			return err
		}
	}
	l.print(g.String())
	switch {
	case !l.world.simulated && training.Trials > 0:
		l.print("\n" + report.Trials("Score on all the training trials, early ones included", g.Goal(), training))
	case l.world.simulated && failure == nil && !interrupt.happened():
		if score, err := g.Test(interrupt.stepping, w, testTrials, l.options.Seed); err == nil {
			l.print("\n" + report.Trials("Score on fresh trials, without learning", g.Goal(), score))
		} else if !interrupt.happened() {
			failure = err
		}
	}
	l.sayWherePlanIs()
	return failure
}

func (l *liveLearning) sayWherePlanIs() {
	if l.output == "" {
		l.say("nothing was saved; add -o MODEL to keep the plan")
	} else {
		l.say("saved %s", l.output)
	}
}

func (l *liveLearning) newGistLearner(cmd *cobra.Command, spec world.Spec) (*gist.Learner, error) {
	options := gist.Options{Goal: l.task.Goal, Seed: l.options.Seed, Paper: l.gist.setting == "paper"}
	if l.continues() && l.base.Gist() != nil {
		g, given := l.base.Gist(), cmd.Flags().Changed
		if given("setting") || given("use") || given("goal") && options.Goal != g.Goal() {
			return nil, fmt.Errorf("the plan in %s keeps its goal, setting and steps; leave those flags out, add --transfer, or build on it with --use instead of --from", l.from)
		}
		return g.Learner(spec, options.Seed)
	}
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
		options.Steps = append(options.Steps, gist.Step{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), Gist: model.Gist()})
	}
	if l.transfer {
		return l.transferGist(spec, options)
	}
	return gist.NewLearner(spec, options)
}

func (l *liveLearning) transferGist(spec world.Spec, options gist.Options) (*gist.Learner, error) {
	g := l.base.Gist()
	if g == nil {
		return nil, fmt.Errorf("%s holds no plan to transfer; to transfer its rules, add --agent random", l.from)
	}
	if l.base.Steps() > 0 {
		l.say("note: the plan in %s is transferred, and its rules are not", l.from)
	}
	if options.Goal == "" && spec.Goal == "" && g.Goal() != "" {
		if _, err := world.NewGoal(g.Goal(), spec.Sensors); err == nil {
			options.Goal = g.Goal()
		} else {
			l.say("note: the old goal, %s, does not fit this world's sensors, and is left behind", g.Goal())
		}
	}
	l.print(report.Transfer(l.base.Layout(), spec.Layout()) + "\n")
	return g.Transfer(spec, options)
}

func (l *liveLearning) followGist(w world.World) error {
	g := l.base.Gist()
	if g == nil {
		return noPlan(l.from)
	}
	if _, err := g.Follow(w.Spec()); err != nil { // before the record replaces a file
		return fmt.Errorf("%s: %w", l.from, err)
	}
	interrupt := l.catchInterrupt()
	var score gist.Score
	_, err := l.drive(w, func() (tally agent.Tally, err error) {
		tally, score, err = agent.Follow(interrupt.stepping, w, g, l.acting)
		return tally, err
	})
	if score.Trials > 0 {
		l.print(report.Trials("Score without learning", g.Goal(), score))
	}
	return err
}

func noPlan(path string) error {
	return fmt.Errorf("%s holds no plan; learn one with `piaget run WORLD --agent gist -o MODEL`", path)
}
