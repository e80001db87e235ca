// Package agent acts on a world, and learns from what follows.
//
// [New] returns the [Agent] that suits a world and a task, as `piaget run` does. The parts that agents
// are made of can also be used alone: [Run] gives the steps of any [Policy] to a learner, [NewPlan] plans
// on a model, [Play] scores a policy, and [Train] and [Follow] do the same for a gist.
package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
)

// An Agent acts on one world, and hands over a model with its plan. It is not safe for concurrent use.
type Agent interface {
	// Run acts until a limit of the options is reached, or ctx is done. The options' policy is not used.
	// However it ends, the agent keeps what it has learned, and another call goes on with a new episode.
	Run(ctx context.Context, options Options) (Tally, error)
	// Result returns what has been learned so far. If ctx is done it cuts its searches short,
	// and may leave out the plan. If no plan can be made, it returns the error with a result that still holds the model.
	Result(ctx context.Context) (Result, error)
}

// A Result is what an agent hands over.
type Result struct {
	// Kind is the agent that made the plan.
	Kind  Kind
	Model *piaget.Model
	// Plan is a [Plan] or the model's [*gist.Gist], or nil if there is none.
	Plan fmt.Stringer
	// Learner learned the model's rules, and has their scores. It is nil if none were learned.
	Learner *piaget.Learner
	// Scores are those of the model itself on the steps since the last surprise, where it has a machine of
	// experiments behind it: see [piaget.Model.Tested]. Otherwise they are nil.
	Scores []piaget.Score
	// Trials sums up Jean's trials, or those of the control agent that followed its plan.
	Trials gist.Score
	// Played sums up the episodes of any other frozen agent.
	Played Score
}

// A Config says which agent to make. The zero value starts afresh, for the world's own goal or reward.
type Config struct {
	// Kind is the agent. If empty, it is the one that suits the rest: see [Config.Resolve].
	Kind Kind
	// Task is what to plan for. A gist in From that is followed or learned on from keeps its own.
	Task piaget.Task
	// Limit ends an episode after so many actions, if the world has not. Zero leaves that to the agent.
	Limit int

	// From, if not nil, is a model of this world to go on from or, with Transfer, one of another world.
	From     *piaget.Model
	Transfer bool
	// Frozen acts on From, and learns nothing.
	Frozen bool

	// Learning is for the learner of rules. Its seed is that of any agent.
	Learning piaget.Options
	// Paper asks for the method as published: Jean for the gist agent, and CALM for the schemas or the random one.
	// With no Kind [Config.SuitsJean] decides. Use is Jean's: see Steps in [gist.Options].
	Paper bool
	Use   []gist.Step
}

// The errors of [New] where a config lacks what its agent needs.
var (
	ErrNoPlan  = errors.New("the model holds no plan")
	ErrNoRules = errors.New("the model holds no rules to plan on")
	ErrNoAim   = errors.New("there is neither a goal nor a reward to play for")
)

// New returns an agent for a world. Once ctx is done, the agent cuts its searches between steps short.
func New(ctx context.Context, w world.World, c Config) (Agent, error) {
	c, w, err := c.Resolve(w)
	switch {
	case err != nil:
		return nil, err
	case c.Frozen && c.Kind == GistAgent:
		return newFollower(withStandIns(w), c)
	case c.Frozen:
		return newPlayer(w, c)
	case c.Kind == GistAgent:
		return newJean(withStandIns(w), c)
	}
	return newModelAgent(ctx, w, c)
}

// continues reports whether From is a model of the same world.
func (c Config) continues() bool { return c.From != nil && !c.Transfer }

// gist returns the one in From, or nil.
func (c Config) gist() *gist.Gist {
	if c.From == nil {
		return nil
	}
	return c.From.Gist()
}
