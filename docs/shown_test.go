package docs_test

// This file only has to compile. It holds the names that the manual and the examples show, outside the
// root package, to the signatures with which they were released.

import (
	"context"
	"io"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/agent"
	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/experiment"
	"github.com/piaget/piaget/experiment/curves"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/plan"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/command"
	"github.com/piaget/piaget/world/gym"
	"github.com/piaget/piaget/world/random"
)

// is compiles only if a value can be assigned to T.
func is[T any](T) {}

type ctx = context.Context

func _() {
	is[func(ctx, world.World, *piaget.Learner, agent.Options) (agent.Tally, error)](agent.Run)
	is[func(ctx, world.Spec, *piaget.Learner, piaget.Task, uint64) (agent.Policy, error)](agent.Schemas)
	is[func(*piaget.Model, world.Spec, piaget.Task) (agent.Plan, error)](agent.NewPlan)
	is[func(ctx, world.World, piaget.Task, agent.Options) (agent.Tally, agent.Score, error)](agent.Play)
	is[func(world.Spec, *piaget.Learner, uint64) agent.Policy](agent.Experiment)
	is[func(world.Spec, *piaget.Model, piaget.Task, uint64) (*agent.Searcher, error)](agent.Control)
	is[func(*agent.Searcher) (*gist.Gist, error)]((*agent.Searcher).Gist)
	is[func(ctx, world.Spec, *piaget.Learner, *agent.Searcher, piaget.Task, uint64) (*agent.Planner, error)](agent.NewPlanner)
	is[func(world.World, *piaget.Model) world.World](agent.Notched)
	is[func(world.Spec, piaget.Task) (agent.Kind, bool)](agent.Choose)
	is[func(ctx, world.World, *gist.Learner, agent.Options) (agent.Tally, gist.Score, error)](agent.Train)
	is[func(ctx, world.World, *gist.Gist, agent.Options) (agent.Tally, gist.Score, error)](agent.Follow)
	_ = agent.Options{Steps: 1, Episodes: 1, Seed: 1, Policy: &agent.Searcher{}, Record: func(piaget.Step) error { return nil }}
	_ = agent.Score{Episodes: 1, Won: 0.5, Actions: 0.5, Return: 0.5, Discounted: 0.5}
}

func _(l *gist.Learner, g *gist.Gist, d gist.Description) {
	is[func(world.Spec, gist.Options) (*gist.Learner, error)](gist.NewLearner)
	is[func(ctx, world.World, int) error](l.Train)
	is[func() *gist.Gist](l.Gist)
	is[func() bool](l.Settled)
	is[func(world.Spec, uint64) (*gist.Learner, error)](g.Learner)
	is[func(ctx, world.World, int, uint64) (gist.Score, error)](g.Test)
	is[func(world.Spec) (*gist.Follower, error)](g.Follow)
	is[func() gist.Description](g.Describe)
	is[func(world.Spec, gist.Options) (*gist.Learner, error)](g.Transfer)
	is[func(ctx, world.World, int, int) (*gist.Gist, error)](g.Rehearse)
	is[func(world.Spec, gist.Options, *gist.Policy) (*gist.Gist, error)](gist.Compose)
	is[[]gist.State](d.States)
	is[string](d.States[0].Controller)
	_ = gist.Options{Goal: "", Reward: true, Steps: []gist.Step{{Name: "", Gist: g}}, Paper: true}
	_ = gist.Score{Trials: 1, Won: 0.5, Ticks: 0.5, Reward: 0.5}
}

func _(r *logfile.Reader, w *logfile.Writer, c logfile.Column) {
	is[func(io.Reader, string, logfile.Options) (*logfile.Reader, error)](logfile.Open)
	is[func(io.Reader, string, experience.Layout) (*logfile.Reader, error)](logfile.OpenAs)
	is[func(io.Writer, experience.Layout) (*logfile.Writer, error)](logfile.NewWriter)
	is[func() (experience.Step, error)](r.Read)
	is[func() []logfile.Column](r.Columns)
	is[func() []string](r.Notes)
	is[func(experience.Step) error](w.Write)
	is[func() error](w.Flush)
	is[string](c.Name)
	is[logfile.Role](c.Role)
}

func _(a *report.Audit, p report.Page) {
	is[func(string, *piaget.Model, piaget.Explanation) report.Page](report.ModelPage)
	is[func(*piaget.Model, piaget.CheckOptions) *report.Audit](report.NewAudit)
	is[func(*logfile.Reader, string) error](a.Read)
	is[func(string) report.Page](a.Page)
	is[func() ([]byte, error)](p.HTML)
	is[string](p.Title)
}

func _() {
	p := plan.Problem{Discount: 0.5, Outcomes: [][][]plan.Outcome{{{{Weight: 0.5, Reward: 0.5, Duration: 0.5, Next: plan.End}}}}}
	is[func() (plan.Solution, error)](p.Solve)
	_ = plan.Solution{Policy: []int{}, Values: []float64{}}
}

func _(w interface {
	Spec() world.Spec
	Reset(uint64) (world.Outcome, error)
	Step([]string) (world.Outcome, error)
}, s world.Spec) {
	is[world.World](w)
	is[func([]string) ([]int, error)](s.Indices)
	is[func() experience.Layout](s.Layout)
	is[func(world.World) error](world.Check)
	is[func(world.World) error](world.Close)
	is[func(string) (world.World, error)](builtin.Open)
	is[func(ctx, []string, command.Options) (*command.World, error)](command.Start)
	is[func(ctx, string, command.Options) (*command.World, error)](gym.Open)
	is[func(random.Settings) (*random.World, error)](random.New)
	_ = world.Spec{Goal: "", Idle: "", Effectors: []world.Effector{{Low: 0.5, High: 0.5, Values: []string{}}}}
	_ = world.Outcome{Sensors: []string{}, Reward: 0.5, Terminated: true, Truncated: true}
}

func _(s *experiment.Store, t experiment.Task) {
	is[func(string, string) experiment.Design](experiment.NewDesign)
	is[func(string, experiment.Design) (*experiment.Store, error)](experiment.Open)
	is[func(ctx, []int, func()) error](s.Run)
	is[func() []int](s.Missing)
	is[func() (*experiment.Results, error)](s.Results)
	is[func() (world.World, error)](t.Open)
	is[func(curves.Condition, curves.Condition, curves.Options) (curves.Comparison, error)](curves.Compare)
	is[func(io.Reader, string) (curves.Set, []string, error)](curves.ReadCSV)
}
