package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/internal/control"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
)

// learnRules runs an agent that learns rules. It prints them, and the policy that they lead to.
// If the control agent may take over and does, it prints that one's plan instead.
func (l *liveLearning) learnRules(w world.World, kind agent.Kind) error {
	spec, interrupt := w.Spec(), l.catchInterrupt()
	learner, err := l.newLearner(interrupt.thinking, spec.Layout())
	if err != nil {
		return err
	}
	var pilot *control.Learner
	var planner *agent.Planner
	switch kind {
	case agent.SchemasAgent:
		l.acting.Policy, err = agent.Schemas(interrupt.stepping, spec, learner, l.task, l.acting.Seed)
	case eitherAgent:
		if pilot, err = l.newPilot(spec); err == nil {
			planner, err = agent.NewPlanner(interrupt.stepping, spec, learner, pilot, l.task, l.acting.Seed)
			l.acting.Policy = planner
		}
	}
	if err != nil {
		return err
	}
	var model *piaget.Model
	tally, failure := l.drive(w, func() (agent.Tally, error) {
		tally, err := agent.Run(interrupt.stepping, w, learner, l.acting)
		model = learner.Model(interrupt.thinking)
		return tally, err
	})
	if tally.Steps == 0 {
		return failure
	}
	if planner != nil {
		kind = planner.Kind()
	}
	if kind == agent.ControlAgent {
		g, err := pilot.Gist()
		if err == nil {
			return cmp.Or(l.concludeControl(model, pilot, g), failure)
		}
		failure = cmp.Or(failure, err)
	}
	// Steps on a live system are dear, so a run that failed still keeps what it learned.
	if err := l.conclude(model, learner); err != nil || kind != agent.SchemasAgent || !agent.HasAim(spec, l.task) {
		return cmp.Or(err, failure)
	}
	plan, err := agent.NewPlan(model, spec, l.task)
	if err == nil {
		l.print("\n" + plan.String())
	}
	return cmp.Or(failure, err)
}

// play acts on the model in --from, or at random, and prints the score.
func (l *liveLearning) play(w world.World, kind agent.Kind) error {
	spec := w.Spec()
	if !agent.HasAim(spec, l.task) {
		return errors.New("--frozen has nothing to play for in a world without rewards; add --goal EXPR")
	}
	if kind == agent.SchemasAgent {
		if l.base.Steps() == 0 {
			return fmt.Errorf("%s holds no rules to plan on; leave out --agent", l.from)
		}
		plan, err := agent.NewPlan(l.base, spec, l.task)
		if err != nil {
			return l.cannotPlan(err)
		}
		l.acting.Policy = plan
		l.print(plan.String() + "\n")
	} else if kind == agent.ControlAgent {
		if err := l.takeControlPlan(spec); err != nil {
			return l.cannotPlan(err)
		}
	}
	var score agent.Score
	_, err := l.drive(w, func() (tally agent.Tally, err error) {
		tally, score, err = agent.Play(l.catchInterrupt().stepping, w, l.task, l.acting)
		return tally, err
	})
	if score.Episodes > 0 {
		l.print(report.Play(spec, l.task, score))
	}
	return err
}

func (l *liveLearning) cannotPlan(err error) error {
	if errors.Is(err, piaget.ErrNoSteps) {
		return fmt.Errorf("%s: %w; a plan is made from them, so put its steps file beside it", l.from, err)
	}
	return fmt.Errorf("%s: %w", l.from, err)
}
