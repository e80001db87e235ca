package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world"
)

// A Kind is a kind of agent.
type Kind string

// The kinds of agent.
const (
	// SchemasAgent learns rules and acts on them: see [Schemas].
	SchemasAgent Kind = "schemas"
	// ControlAgent learns how measurements change, and plans over that: see [Control].
	ControlAgent Kind = "control"
	// GistAgent learns a gist: see [Train].
	GistAgent Kind = "gist"
	// RandomAgent learns rules from random actions: see [Random].
	RandomAgent Kind = "random"
)

// Kinds lists the kinds of agent.
func Kinds() []Kind { return []Kind{SchemasAgent, ControlAgent, GistAgent, RandomAgent} }

// Resolve returns the config with its kind of agent chosen, and the world as that agent takes it: with
// the columns of From, and [Notched] if the agent lists actions. The kind stays empty where only steps can
// tell: see [Planner]. [New] resolves its config, so this is for a caller that needs to know beforehand.
func (c Config) Resolve(w world.World) (Config, world.World, error) {
	c = c.withSetting(w.Spec())
	switch {
	case c.Kind != "" && !slices.Contains(Kinds(), c.Kind):
		return c, w, fmt.Errorf("unknown agent %q; use one of %v", c.Kind, Kinds())
	case c.From == nil && (c.Transfer || c.Frozen && c.Kind != RandomAgent):
		return c, w, errors.New("a transfer or a frozen agent needs a model to start from")
	case c.Kind == ControlAgent && c.Paper:
		return c, w, errors.New("no paper describes the control agent; use the default setting")
	case c.Transfer && c.Frozen:
		return c, w, errors.New("a frozen agent learns nothing, so it cannot transfer")
	}
	if c.continues() {
		w = adapt(w, c.From.Layout())
	}
	if c.continues() && !c.Frozen {
		if err := fits(c.From.Layout(), w.Spec()); err != nil {
			return c, w, err
		}
	}
	if c.Kind == "" {
		c.Kind = c.choose(w.Spec())
	}
	return c, c.notch(w), nil
}

// SuitsJean reports whether the published method for a world is Jean, and not CALM. It is if From holds a gist, or if
// there is a goal or a reward and From is no model of CALM's.
func (c Config) SuitsJean(spec world.Spec) bool {
	return c.gist() != nil || hasAim(spec, c.Task) && !c.fromCALM()
}

func (c Config) fromCALM() bool {
	return c.From != nil && c.From.Setting() == piaget.PaperSetting && c.gist() == nil
}

// withSetting returns the config with the agent and the learner that Paper, Use and the learner's setting imply.
func (c Config) withSetting(spec world.Spec) Config {
	if c.Kind == "" && (c.Use != nil || c.Paper && c.SuitsJean(spec)) {
		c.Kind = GistAgent
	}
	if c.Paper || c.fromCALM() && c.Learning.Setting == "" {
		c.Learning.Setting = piaget.PaperSetting
	}
	if c.Kind == "" && c.Learning.Setting == piaget.PaperSetting {
		c.Kind = SchemasAgent
	}
	return c
}

// notch gives a few values to each effector that takes a number, for the agent that lists its actions.
func (c Config) notch(w world.World) world.World {
	switch spec := w.Spec(); {
	case spec.Goal != "", !hasAim(spec, c.Task), c.Kind != SchemasAgent:
		return w
	case c.continues():
		return Notched(w, c.From)
	}
	return Notched(w, nil)
}

// choose goes by what From holds, and then by the world.
func (c Config) choose(spec world.Spec) Kind {
	kind, sure := Choose(spec, c.Task)
	switch g := c.gist(); {
	case g != nil && g.Policy() != nil:
		return ControlAgent
	case g != nil && (c.Frozen || c.From.Steps() == 0):
		return GistAgent
	case c.Frozen && c.From.Policy() != nil && !c.From.HasSteps():
		return SchemasAgent
	case c.Frozen && kind == ControlAgent && c.From.Policy() == nil, c.Frozen && spec.Goal == "" && needsMeasurements(c.From, spec, c.Task):
		return ControlAgent
	case c.Frozen:
		return SchemasAgent
	case sure:
		return kind
	}
	return ""
}

// Choose returns the kind of agent that suits a task in a world. It is not sure where only steps can
// tell whether that is the schemas or the control agent: see [Planner].
func Choose(spec world.Spec, task piaget.Task) (kind Kind, sure bool) {
	_, unlisted := spec.Actions()
	measures := slices.ContainsFunc(spec.Sensors, mayMeasure)
	dials := spec.Goal == "" && slices.ContainsFunc(spec.Effectors, world.Effector.IsNumber)
	switch {
	case !hasAim(spec, task):
		return SchemasAgent, true
	case dials && (measures || !listable(spec)):
		return ControlAgent, true
	case dials:
		return SchemasAgent, true
	case unlisted != nil:
		return GistAgent, true
	case !measures:
		return SchemasAgent, true
	case spec.Goal != "":
		return GistAgent, true
	}
	return SchemasAgent, false
}

// hasAim reports whether a task, or else the world, gives anything to plan for.
func hasAim(spec world.Spec, task piaget.Task) bool {
	return spec.Reward || complete(task, spec).Goal != ""
}

// Schemas returns the policy of the schemas agent, which acts on the rules of the learner that [Run]
// is given. With a goal or a reward it plans for that, and explores what the rules do not yet cover.
// With neither it experiments, to get the rules right, or under the paper setting acts at random. Once ctx is done it cuts its searches short.
func Schemas(ctx context.Context, spec world.Spec, learner *piaget.Learner, task piaget.Task, seed uint64) (Policy, error) {
	if !hasAim(spec, task) && learner.Setting() == piaget.PaperSetting {
		return Random(spec, seed), nil
	}
	if !hasAim(spec, task) {
		return Experiment(spec, learner, seed), nil
	}
	planner, err := NewPlanner(ctx, spec, learner, nil, task, seed)
	if err != nil {
		return nil, err
	}
	return planner, nil
}
