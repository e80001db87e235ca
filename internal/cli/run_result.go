package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/rule"
	"github.com/piaget/piaget/world"
)

// testTrials is the number on which a newly learned gist is scored, in a simulated world.
const testTrials = 50

// printFrozenPlan prints what a frozen agent will act on, unless that is a gist of Jean's, which is never made anew.
func (l *liveLearning) printFrozenPlan(a agent.Agent) {
	if r, err := a.Result(context.Background()); err == nil && r.Plan != nil && r.Kind != agent.GistAgent {
		l.print(r.Plan.String() + "\n")
	}
}

// printScore prints how a frozen agent did.
func (l *liveLearning) printScore(r agent.Result, spec world.Spec, task piaget.Task) {
	if r.Trials.Trials > 0 {
		l.print(report.Trials("Score without learning", r.Model.Gist().Goal(), r.Trials))
	} else if r.Played.Episodes > 0 {
		l.print(report.Play(spec, task, r.Played))
	}
}

// concludeRun saves the model. It prints a new gist with its score, or else the rules and their policy.
func (l *liveLearning) concludeRun(r agent.Result, w world.World, worldWorks bool) (err error) {
	g, ok := r.Plan.(*gist.Gist)
	if !ok {
		err := l.conclude(r.Model, r.Learner, r.Scores...)
		if err == nil && r.Plan != nil {
			l.print("\n" + r.Plan.String())
		}
		if t := r.Model.Tested(); err == nil && t != nil && t.Reason == rule.LeakingReset {
			return errors.New("the world's reset leaks state, so the model cannot be trusted; make the reset clear it")
		}
		return err
	}
	if l.output != "" {
		if err := r.Model.Save(l.output); err != nil {
			return err
		}
	}
	l.print(g.String())
	switch {
	case r.Kind == agent.ControlAgent:
		l.printControlScore(g, r.Trials)
	case l.world.simulated && worldWorks:
		err = l.printFreshScore(g, w)
	case !l.world.simulated && r.Trials.Trials > 0:
		l.print("\n" + report.Trials("Score on all the training trials, early ones included", g.Goal(), r.Trials))
	}
	if l.output == "" {
		l.say("nothing was saved; add -o MODEL to keep the plan")
	} else {
		l.say("saved %s", l.output)
	}
	return err
}

func (l *liveLearning) printFreshScore(g *gist.Gist, w world.World) error {
	interrupt := l.catchInterrupt()
	score, err := g.Test(interrupt.stepping, w, testTrials, l.options.Seed)
	if interrupt.happened() {
		return nil
	}
	if err == nil {
		l.print("\n" + report.Trials("Score on fresh trials, without learning", g.Goal(), score))
	}
	return err
}

func (l *liveLearning) printControlScore(g *gist.Gist, score gist.Score) {
	switch {
	case score.Trials > 0:
		l.print("\n" + report.Trials("Score on the training trials that followed it", g.Goal(), score))
	case missesGoal(g):
		l.say("note: no way to the goal was found; allow more --steps, or try --agent gist")
	default:
		l.say("note: no training trial followed this plan; try it with --frozen, or allow more --steps")
	}
}

// missesGoal reports whether a gist has a goal, and leads only elsewhere.
func missesGoal(g *gist.Gist) bool {
	var arcs []gist.Arc
	for _, state := range g.Describe().States {
		arcs = append(arcs, state.Arcs...)
	}
	return g.Goal() != "" && arcs != nil && !slices.ContainsFunc(arcs, func(a gist.Arc) bool { return a.To == gist.Goal })
}
