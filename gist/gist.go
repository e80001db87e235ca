// Package gist is Jean: it learns to reach a goal in a continuous world by Experimental State
// Splitting (ESS), and keeps what it learns as a gist.
//
// A gist is a state machine. Its states are regions of what the sensors show, and its arcs are
// controllers, each of which runs over many ticks until it comes to a decision region. A [Learner]
// starts with one state and the goal. The [Gist] that it hands out never changes: it can be tested,
// followed, printed, saved, learned on from, transferred, or used as one step of a larger gist.
//
// docs/jean.md says where each part of the paper is, and where we depart from it.
package gist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/equation"
	"github.com/piaget/piaget/world"
)

// A Gist is a plan for one task. It never changes, and goroutines may share it.
type Gist struct{ k knowledge }

// knowledge is all that a learner keeps from one trial to the next. docs/model-file.md describes it.
type knowledge struct {
	Goal  string `json:"goal,omitempty"`
	Paper bool   `json:"paper,omitempty"`
	Limit int    `json:"limit"`
	// Composed says that the regions were given, not learned, so that no learner can go on from them.
	Composed bool `json:"composed,omitempty"`
	// PlannedOn holds the dynamics in which such regions were found, if they are known.
	PlannedOn *equation.System `json:"planned_on,omitempty"`
	// Evidence says what they rest on, if they were found with no trial of their own.
	Evidence *Evidence `json:"evidence,omitempty"`
	// Contact is where those dynamics stop, if they do.
	Contact *Contact `json:"contact,omitempty"`
	// Cost is what a tick costs where the task is to reach a goal soon, and otherwise 0.
	Cost float64 `json:"cost,omitempty"`

	Sensors     []sensor     `json:"sensors"`
	Effectors   []effector   `json:"effectors"`
	Controllers []controller `json:"controllers"`
	Root        *region      `json:"-"`
	// Proven is the latest version of the regions that reached the goal time after time.
	Proven *region `json:"-"`
	// Earlier are the few versions that were proven before it, the latest last.
	Earlier []*region `json:"-"`
	// Streak counts the trials in a row that followed the present version and reached the goal, or
	// if negative, that did not.
	Streak int `json:"streak"`
	// Unproven counts the trials since there was a proven version, or since the gist was last given up.
	Unproven int `json:"unproven,omitempty"`
	// Dynamics is the dynamic schema: the maps of what changes while no controller runs.
	Dynamics []Map `json:"dynamics,omitempty"`

	Trials int `json:"trials"`
	// Horizon is the length of the longest trial so far.
	Horizon int `json:"horizon"`
	// Quiet counts the trials since the gist last changed or failed.
	Quiet int `json:"quiet"`
	// LeftToGain bounds the share of a trial's worth that other controllers could gain, once that is small.
	LeftToGain *float64 `json:"left_to_gain,omitempty"`
	Arms       []arm    `json:"experiments,omitempty"`
	Memory     []*trial `json:"memory,omitempty"`
}

// clone returns a copy that shares only what never changes.
func (k knowledge) clone() knowledge {
	k.Sensors = slices.Clone(k.Sensors)
	k.Controllers = slices.Clone(k.Controllers)
	k.Arms = slices.Clone(k.Arms)
	k.Memory = slices.Clone(k.Memory)
	for i := range k.Sensors {
		k.Sensors[i].Symbols = slices.Clone(k.Sensors[i].Symbols)
	}
	for i := range k.Arms {
		k.Arms[i].Results = slices.Clone(k.Arms[i].Results)
	}
	k.Root = k.Root.Clone()
	k.Earlier = slices.Clone(k.Earlier)
	return k
}

// seeks reports whether the task is to reach a goal: a stated one, or the end of a trial whose ticks cost.
func (k *knowledge) seeks() bool { return k.Cost > 0 }

// width is the number of features in a row: the sensors, then the effectors.
func (k *knowledge) width() int { return len(k.Sensors) + len(k.Effectors) }

// blank returns the undifferentiated gist of a task: one state, and the goal.
func blank(spec world.Spec, options Options) (knowledge, error) {
	k := knowledge{Goal: options.Goal, Paper: options.Paper, Limit: options.Limit, Root: &region{}}
	if k.Goal == "" && !options.Reward {
		k.Goal = spec.Goal
	}
	if k.Goal != "" {
		k.Cost = 1
	}
	if k.Limit == 0 {
		k.Limit = DefaultLimit
	}
	switch {
	case k.Limit < 0:
		return k, errors.New("a trial cannot have a negative limit")
	case options.Goal != "" && options.Reward:
		return k, errors.New("give either a goal or the reward to pursue, not both")
	case k.Goal == "" && !spec.Reward:
		return k, errors.New("a gist needs a goal or a reward, and the world has neither; give a goal")
	}
	for _, s := range spec.Sensors {
		k.Sensors = append(k.Sensors, sensor{Name: s.Name, Number: s.Number, Symbols: slices.Clone(s.Values)})
	}
	var err error
	k.Effectors, k.Controllers, err = innate(spec, options.Steps)
	return k, err
}

// Goal returns the condition that the gist brings about, or "" if it pursues the reward.
func (g *Gist) Goal() string { return g.k.Goal }

// Transfer returns a learner that starts on another task with the gist's states and policy, and
// without its experience, so that all transition probabilities are learned anew (section 5 of the paper).
//
// Sensors and controllers match by name. A boundary on a sensor that the new world lacks is dropped,
// and a state whose controller it lacks starts with another.
func (g *Gist) Transfer(spec world.Spec, options Options) (*Learner, error) {
	k, err := blank(spec, options)
	if err != nil {
		return nil, err
	}
	for _, c := range g.k.Controllers {
		k.inherit(c, g.k.Effectors)
	}
	for _, r := range g.k.recalls() {
		if !k.Paper {
			k.recall(r)
		}
	}
	k.Root = k.translate(g.k.Root, &g.k)
	return newLearner(k, spec, options.Seed)
}

// translate copies another gist's regions.
func (k *knowledge) translate(r *region, from *knowledge) *region {
	if r.IsLeaf() {
		return &region{Leaf: leaf{Controller: max(k.find(from.Controllers[r.Leaf.Controller], from.Effectors), 0), Inherited: true}}
	}
	cut, theirs := *r.Test, from.Sensors[r.Test.Feature]
	cut.Feature = slices.IndexFunc(k.Sensors, func(s sensor) bool { return s.Name == theirs.Name && s.Number == theirs.Number })
	if cut.Feature < 0 {
		return k.translate(r.No, from)
	}
	if cut.Symbol {
		cut.Threshold = k.source(cut.Feature).learn(from.Spell(r.Test.Feature, cut.Threshold))
	}
	return &region{Test: &cut, Yes: k.translate(r.Yes, from), No: k.translate(r.No, from)}
}

// Learner returns a learner that goes on from the gist with all its experience, in a world with the
// same sensors and effectors. The gist stays as it is.
func (g *Gist) Learner(spec world.Spec, seed uint64) (*Learner, error) {
	if g.k.Composed {
		return nil, errors.New("the gist was not learned by splitting, and holds no trials to go on from; transfer it instead")
	}
	same := func(ours sensor, theirs world.Sensor) bool {
		return ours.Name == theirs.Name && ours.Number == theirs.Number
	}
	if !slices.EqualFunc(g.k.shown(), spec.Sensors, same) {
		return nil, fmt.Errorf("the gist was learned with other sensors than the world's: %s", strings.Join(sensorNames(g.k.shown()), ", "))
	}
	return newLearner(g.k.clone(), spec, seed)
}
