// Package experiment measures transfer by the protocol of the Jean paper's section 6.
//
// In each replication one learner trains on task A and then on task B, and another on B alone.
// Both stop now and then for the same test trials, in which they learn nothing. A [Design] says
// what to run, a [Store] runs the replications and keeps them, and its [Results] hold the curves,
// their statistics and the report.
package experiment

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

// A Design is an experiment file's content. Start from [NewDesign] or [Load].
type Design struct {
	Title string `toml:"title" json:"title"`
	// Agent is one of [agent.Kinds], and a trial is one of its episodes. If empty it is "random" for the
	// score "wrong", "gist" for any other, and with no score "gist" where task B has a goal.
	Agent string `toml:"agent" json:"agent"`
	// Score is "time", "won" or "reward" for an agent that plans, and "wrong" for the schemas or random one.
	// If empty it is the first that applies.
	Score string `toml:"score" json:"score"`

	// Setting is "default", or "paper" for the agent's method as published: see Paper in [agent.Config].
	Setting string `toml:"setting" json:"setting"`
	// Limit is the most actions in a trial, and the time that a lost one counts.
	Limit int `toml:"limit,omitempty" json:"limit,omitempty"`
	// Noise, MaxHidden and Memory are for learning rules, as the flags of those names. Nil is the default.
	Noise     *float64 `toml:"noise,omitempty" json:"noise,omitempty"`
	MaxHidden *int     `toml:"max_hidden,omitempty" json:"max_hidden,omitempty"`
	Memory    int      `toml:"memory,omitempty" json:"memory,omitempty"`

	Replications int `toml:"replications" json:"replications"`
	// There are TestTrials before any training, after every TestEvery training trials, and after the last.
	TestEvery  int   `toml:"test_every" json:"test_every"`
	TestTrials int   `toml:"test_trials" json:"test_trials"`
	Seed       int64 `toml:"seed" json:"seed"`
	TwoTailed  bool  `toml:"two_tailed" json:"two_tailed"`

	A Task `toml:"a" json:"a"`
	B Task `toml:"b" json:"b"`
	// Published, if not nil, is shown beside the results.
	Published *Published `toml:"published,omitempty" json:"published,omitempty"`
}

// A Task is what a learner trains on.
type Task struct {
	// World is a name that [builtin.Open] takes or, if Open is set, any label.
	World string `toml:"world" json:"world"`
	// Goal replaces the world's own.
	Goal   string `toml:"goal,omitempty" json:"goal,omitempty"`
	Trials int    `toml:"trials" json:"trials"`
	// Open, if not nil, makes a world of the caller's own, a new one at each call, which
	// [world.Close] releases. Stored replications are told apart by the label, so that must change with
	// whatever Open reads.
	Open func() (world.World, error) `toml:"-" json:"-"`
}

// Published holds the figures of an earlier study: its transfer ratio, p-value and 95% interval.
// Zero is a figure that the study did not give.
type Published struct {
	Ratio float64 `toml:"ratio,omitempty" json:"ratio,omitempty"`
	P     float64 `toml:"p,omitempty" json:"p,omitempty"`
	Low   float64 `toml:"low,omitempty" json:"low,omitempty"`
	High  float64 `toml:"high,omitempty" json:"high,omitempty"`
}

// NewDesign returns the paper's protocol for two worlds, with 300 training trials in each.
func NewDesign(a, b string) Design {
	return Design{
		Setting: "default", Replications: 8, TestEvery: 20, TestTrials: 10,
		A: Task{World: a, Trials: 300}, B: Task{World: b, Trials: 300},
	}
}

//go:embed builtin
var builtins embed.FS

// Load returns the built-in design jean-1, jean-2 or jean-3, or reads a TOML file. The paths in a
// file start from its folder.
func Load(name string) (Design, error) {
	text, err := builtins.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		if !strings.EqualFold(filepath.Ext(name), ".toml") {
			return Design{}, fmt.Errorf("unknown experiment %q; use jean-1, jean-2, jean-3, or the path of a .toml file", name)
		}
		if text, err = os.ReadFile(name); err != nil {
			return Design{}, err
		}
	}
	d := NewDesign("", "")
	decoded := transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop))
	if err := toml.NewDecoder(decoded).DisallowUnknownFields().Decode(&d); err != nil {
		return Design{}, locate(name, err)
	}
	for _, task := range d.tasks() {
		if task.isFile() && !filepath.IsAbs(task.World) {
			task.World = filepath.Join(filepath.Dir(name), task.World)
		}
	}
	return d, nil
}

// locate words an error in a TOML file with its line.
func locate(name string, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		return fmt.Errorf("%s:%d: unknown key %q; `piaget experiment --help` lists the keys", name, line, strings.Join(strict.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		name = fmt.Sprintf("%s:%d", name, line)
	}
	fault := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(fault, "cannot decode") { // the rest names Go's types
		fault = "the value is of the wrong kind for its key; `piaget experiment --help` shows an example"
	}
	return fmt.Errorf("%s: %s", name, fault)
}

// tasks returns A and B, which files and messages call by [taskKeys].
func (d *Design) tasks() [2]*Task { return [2]*Task{&d.A, &d.B} }

var taskKeys = [2]string{"a", "b"}

func (t Task) open() (world.World, error) {
	if t.Open != nil {
		return t.Open()
	}
	return builtin.Open(t.World)
}

func (t Task) isFile() bool { return t.Open == nil && builtin.IsFile(t.World) }

// complete fills in what depends on the worlds, and finds any fault before the long work starts.
func (d Design) complete() (Design, error) {
	var worlds [2]world.World
	for i, task := range d.tasks() {
		if task.World == "" {
			return d, fmt.Errorf("task %s has no world; add a line such as world = \"squad\" under [%[1]s]", taskKeys[i])
		}
		var err error
		if worlds[i], err = task.open(); err != nil {
			return d, fmt.Errorf("%s.world: %w", taskKeys[i], err)
		}
		defer world.Close(worlds[i])
	}
	d.fillIn(worlds[1].Spec())
	if err := cmp.Or(d.checkNumbers(), d.checkAgent()); err != nil {
		return d, err
	}
	for i, task := range d.tasks() {
		if _, err := d.newPupil(context.Background(), *task, worlds[i], nil, 0); err != nil {
			return d, fmt.Errorf("task %s: %w", taskKeys[i], err)
		}
	}
	return d, nil
}

// fillIn chooses the agent and the score by task B, whose world has the spec.
func (d *Design) fillIn(spec world.Spec) {
	d.Title = cmp.Or(d.Title, fmt.Sprintf("Transfer from %s to %s", filepath.Base(d.A.World), filepath.Base(d.B.World)))
	hasGoal := cmp.Or(d.B.Goal, spec.Goal) != ""
	switch {
	case d.Agent != "":
	case scorers[d.Score].agents != nil:
		d.Agent = string(scorers[d.Score].agents[0])
	case hasGoal:
		d.Agent = string(agent.GistAgent)
	default:
		d.Agent = string(agent.RandomAgent)
	}
	switch {
	case d.Score != "":
	case d.kind() == agent.RandomAgent, d.kind() == agent.SchemasAgent && !hasGoal && !spec.Reward:
		d.Score = "wrong"
	case hasGoal:
		d.Score = "time"
	default:
		d.Score = "reward"
	}
	if d.kind() != agent.RandomAgent {
		d.Limit = cmp.Or(d.Limit, gist.DefaultLimit)
	}
}

func (d Design) kind() agent.Kind { return agent.Kind(d.Agent) }

func (d Design) checkNumbers() error {
	for _, count := range []struct {
		key                string
		value, least, most int
	}{
		{"replications", d.Replications, 2, 100_000},
		{"test_every", d.TestEvery, 1, 10_000_000},
		{"test_trials", d.TestTrials, 1, 100_000},
		{"a.trials", d.A.Trials, 1, 10_000_000},
		{"b.trials", d.B.Trials, 1, 10_000_000},
	} {
		if count.value < count.least || count.value > count.most {
			return fmt.Errorf("%s is %d; it must be from %d to %d", count.key, count.value, count.least, count.most)
		}
	}
	if _, err := json.Marshal(d.Published); err != nil {
		return errors.New("the figures under [published] must be finite")
	}
	if p := d.Published; p != nil && (p.Low == 0) != (p.High == 0) {
		return errors.New("the interval under [published] needs both low and high, or neither")
	}
	return nil
}

func (d Design) checkAgent() error {
	switch kind := d.kind(); {
	case !slices.Contains(agent.Kinds(), kind):
		return fmt.Errorf("unknown agent %q; use one of %v", kind, agent.Kinds())
	case d.Setting != "default" && d.Setting != "paper":
		return fmt.Errorf("unknown setting %q; use default or paper", d.Setting)
	case !slices.Contains(scorers[d.Score].agents, kind):
		return fmt.Errorf("the %s agent has no score %q; use time, won or reward for one that plans, and wrong for schemas or random", kind, d.Score)
	case (kind == agent.GistAgent || kind == agent.ControlAgent) && (d.Noise != nil || d.MaxHidden != nil || d.Memory != 0):
		return errors.New(`noise, max_hidden and memory are for learning rules; leave them out, or add agent = "random"`)
	case kind == agent.RandomAgent && (d.Limit != 0 || d.A.Goal+d.B.Goal != ""):
		return errors.New(`limit and goal are for the gist agent; leave them out, or add agent = "gist"`)
	case d.Limit < 0:
		return errors.New("a trial cannot have a negative limit")
	case kind == agent.SchemasAgent && d.Limit > agent.LongestPlay:
		return fmt.Errorf("limit is %d; for the schemas agent it must be at most %d", d.Limit, agent.LongestPlay)
	case d.MaxHidden != nil && *d.MaxHidden < 0:
		return errors.New("max_hidden must be 0 or more")
	}
	return nil
}
