package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/control"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
)

// suitsControl reports whether --from holds a plan of the control agent's, or the measurements for a frozen one.
func (l *liveLearning) suitsControl(spec world.Spec) bool {
	if l.base == nil {
		return false
	} else if g := l.base.Gist(); g != nil {
		return g.Policy() != nil
	}
	return l.frozen && spec.Goal == "" && agent.Measures(l.base, spec, l.task)
}

// steer runs the control agent. The model keeps its steps, so that another goal needs no new ones.
func (l *liveLearning) steer(w world.World) error {
	spec, interrupt := w.Spec(), l.catchInterrupt()
	pilot, err := l.newPilot(spec)
	if err != nil {
		return err
	}
	learner, err := piaget.NewLearner(spec.Layout(), l.options)
	if l.continues() {
		learner, err = l.base.Learner(l.options)
	} else if l.transfer {
		l.say("note: the search starts from the plan in %s, and the dynamics are learned anew", l.from)
	}
	if err != nil {
		return err
	}
	learner.Aim(l.task)
	l.acting.Policy = pilot
	var model *piaget.Model
	var g *gist.Gist
	tally, failure := l.drive(w, func() (agent.Tally, error) {
		tally, failure := agent.Run(interrupt.stepping, w, learner, l.acting)
		model = learner.Model(interrupt.thinking)
		g, err = pilot.Gist()
		return tally, cmp.Or(failure, err)
	})
	if tally.Steps == 0 || g == nil {
		return failure
	}
	return cmp.Or(l.concludeControl(model, pilot, g), failure)
}

// concludeControl saves the model with the control agent's gist, and prints that.
func (l *liveLearning) concludeControl(model *piaget.Model, pilot *control.Learner, g *gist.Gist) error {
	if l.output != "" {
		if err := model.WithGist(g).Save(l.output); err != nil {
			return err
		}
	}
	l.print(g.String())
	if score := pilot.Score(g); score.Trials > 0 {
		l.print("\n" + report.Trials("Score on the training trials that followed it", g.Goal(), score))
	} else if missesGoal(g) {
		l.say("note: no way to the goal was found; allow more --steps, or try --agent gist")
	} else {
		l.say("note: no training trial followed this plan; try it with --frozen, or allow more --steps")
	}
	l.sayWherePlanIs()
	return nil
}

// missesGoal reports whether a gist has a goal, and leads only elsewhere.
func missesGoal(g *gist.Gist) bool {
	var arcs []gist.Arc
	for _, state := range g.Describe().States {
		arcs = append(arcs, state.Arcs...)
	}
	return g.Goal() != "" && arcs != nil && !slices.ContainsFunc(arcs, func(a gist.Arc) bool { return a.To == gist.Goal })
}

func (l *liveLearning) newPilot(spec world.Spec) (*control.Learner, error) {
	if l.transfer { // the steps of another world would mislead it
		return control.New(spec, control.Options{Goal: l.task.Goal, Discount: l.task.Discount, Seed: l.options.Seed, From: l.base.Gist()})
	}
	return agent.Control(spec, l.base, l.task, l.options.Seed)
}

// takeControlPlan prints the gist in --from, and makes it the policy. For another task it plans anew, from
// the model's steps.
func (l *liveLearning) takeControlPlan(spec world.Spec) (err error) {
	g := l.base.Gist()
	if g == nil || g.Goal() != cmp.Or(l.task.Goal, spec.Goal) || l.task.Discount != l.base.Task().Discount {
		if l.base.Steps() == 0 {
			return errors.New("it holds no steps to plan from; learn from some with `piaget run WORLD --agent control -o MODEL`")
		}
		pilot, err := l.newPilot(spec)
		if err == nil {
			g, err = pilot.Gist()
		}
		if err != nil {
			return err
		}
	}
	if l.acting.Policy, err = agent.Following(spec, g); err == nil {
		l.print(g.String() + "\n")
	}
	return err
}
