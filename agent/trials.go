package agent

// The end of a run holds its plans against the world. Rules that predict well may still mislead a plan, which
// seeks out the very places where they promise too much.

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

const (
	// The last 1/trialShare of a run goes to trials, if it has leastSteps or leastEpisodes.
	trialShare, leastSteps, leastEpisodes = 10, 1000, 100
	// mostRevisions is how often plans are made anew, with the steps that refuted them.
	mostRevisions = 12
	// mostContenders is the number of plans that a race may hold. One over beliefs costs a whole reflection.
	mostContenders = 5
	// leastTrials is the number that can refute a plan. Fewer may all be alike by luck, and so seem sure.
	leastTrials = 8
)

// A race is a planner's policy until trials are due. From then on each episode is a trial of one of a few plans,
// the likeliest to be the best by an upper confidence bound.
type race struct {
	*Planner
	steps, episodes int // until trials are due
	// rewarded says that some step has earned or cost anything. Until then no plan is better than another.
	rewarded bool
	due, off bool

	contenders []*contender // the first is made on all that the rules say
	revisions  int

	// The trial in hand.
	trying   *contender
	earned   float64
	discount float64
	actions  int
}

// A contender is a plan with the discounted return of each of its trials.
type contender struct {
	savablePlan
	madeOn  *piaget.Model
	returns []float64
	// truncated counts the trials that the world cut short.
	truncated int
	// inherited says that the returns are those of another plan, which it revises.
	inherited bool
	// succeeded says that a later plan has been made with its trials' steps.
	succeeded bool
}

// newRace returns one for a run, or nil if that is too short or cannot be reset.
func newRace(planner *Planner, options Options) *race {
	if options.Steps == 0 && options.Episodes == 0 {
		options.Steps = DefaultSteps
	}
	r := &race{Planner: planner, steps: math.MaxInt, episodes: math.MaxInt}
	if options.Steps >= leastSteps {
		r.steps = options.Steps - options.Steps/trialShare
	}
	if options.Episodes >= leastEpisodes {
		r.episodes = options.Episodes - options.Episodes/trialShare
	}
	if planner.objective.spec.SingleReset || min(r.steps, r.episodes) == math.MaxInt {
		return nil
	}
	return r
}

func (r *race) See(step piaget.Step) (reset bool) {
	if r.due && isReset(step) && !r.off {
		r.startTrial()
	}
	if r.trying != nil {
		return r.score(step)
	}
	reset = r.Planner.See(step)
	r.steps--
	if reset || step.Last {
		r.episodes--
	}
	r.rewarded = r.rewarded || !isReset(step) && r.objective.earns(step.Outputs) != 0
	if r.due || min(r.steps, r.episodes) > 0 || !r.rewarded {
		return reset
	}
	r.due = true
	r.off = r.Kind() != SchemasAgent
	return reset || !r.off
}

func (r *race) Act() []string {
	if r.trying != nil {
		return r.trying.Act()
	}
	return r.Planner.Act()
}

func (r *race) startTrial() {
	switch {
	case r.trying == nil:
		r.enterFirst()
	case r.trying.refuted(r.overdue()) && r.revisions < mostRevisions:
		r.revise(r.trying)
	case r.trying.deluded() && len(r.contenders) < mostContenders:
		r.succeed(r.trying)
	}
	if r.contenders == nil { // the error comes again with the result
		r.off = true
		return
	}
	r.trying = r.next()
	r.earned = 0
	r.discount = 1
	r.actions = 0
}

// enterFirst enters the plan on the rules and, if its trees go by hidden elements, two that lean on them less.
func (r *race) enterFirst() {
	model := r.learner.Model(r.ctx)
	r.enter(model, piaget.Factored)
	if r.contenders != nil && (!r.contenders[0].remembers() || r.contenders[0].Form() == piaget.Tabular) {
		return
	}
	r.enter(model, piaget.Tabular)
	if r.objective.goal == nil {
		r.enter(model, piaget.Myopic)
	}
}

// enter adds a plan, unless there is one of its form.
func (r *race) enter(model *piaget.Model, form piaget.Form) {
	if !slices.ContainsFunc(r.contenders, func(c *contender) bool { return c.Form() == form }) {
		r.add(model, form)
	}
}

// add makes a plan a contender, unless none can be made.
func (r *race) add(model *piaget.Model, form piaget.Form) {
	if plan, err := r.objective.in(form).newPlan(r.ctx, model); err == nil {
		r.contenders = append(r.contenders, &contender{savablePlan: plan, madeOn: model})
	}
}

// succeed enters a plan on a new reflection. The old one stays, since the new may be worse.
func (r *race) succeed(c *contender) {
	c.succeeded = true
	r.add(r.learner.Model(r.ctx), piaget.Factored)
}

// revise makes a plan anew with all the steps so far, and gives it a rival that relies on no rule.
func (r *race) revise(c *contender) {
	r.revisions++
	model := r.learner.Sketch()
	if plan, err := r.objective.in(c.Form()).newPlan(r.ctx, model); err == nil {
		changed := !reflect.DeepEqual(plan.policy().Table, c.policy().Table)
		*c = contender{savablePlan: plan, madeOn: model, returns: c.returns, truncated: c.truncated, inherited: changed}
	}
	r.enter(model, piaget.Tabular)
}

// score counts a step of the trial in hand, and reports whether that is over.
func (r *race) score(step piaget.Step) (over bool) {
	c, m := r.trying, &r.objective
	c.See(step)
	won := m.met(step.Outputs)
	if !isReset(step) {
		r.earned += r.discount * m.earns(step.Outputs)
		r.discount *= m.Discount
		r.actions++
	} else if won {
		r.earned = 1
	}
	const negligible = 0.01
	if !step.Last && !won && !r.overdue() && r.discount > negligible && r.actions < LongestPlay {
		return false
	}
	if c.inherited {
		*c = contender{savablePlan: c.savablePlan, madeOn: c.madeOn}
	}
	c.truncated += numeric.Count(step.Truncated && !won)
	c.returns = append(c.returns, r.earned)
	return true
}

// overdue reports whether the trial has taken far longer than its plan or the first expects, as it does if it goes in circles.
func (r *race) overdue() bool {
	const factor, slack = 3, 12
	return float64(r.actions) > factor*min(r.trying.duration(), r.contenders[0].duration())+slack
}

// refuted reports whether trials fall short of what a plan expects, where their steps may mend that.
// The odds of hidden elements that are left to chance come only of a whole reflection.
func (c *contender) refuted(overdue bool) bool {
	const tolerance = 0.05
	p := c.policy()
	if p.Graph != nil || p.Myopic {
		return false
	}
	return overdue || c.fallsShort(tolerance)
}

// deluded reports whether a plan over beliefs falls so far short that it must go by a wrong rule, and has no successor.
func (c *contender) deluded() bool {
	const tolerance = 0.25
	return c.policy().Graph != nil && !c.succeeded && c.fallsShort(tolerance)
}

// fallsShort reports whether trials have clearly earned less than the plan expects, by over a share of that.
func (c *contender) fallsShort(share float64) bool {
	worth := c.policy().Worth
	return len(c.returns) >= leastTrials && c.mean()+c.margin() < worth-share*math.Abs(worth)
}

func (c *contender) mean() float64 { return stat.Mean(c.returns, nil) }

func (c *contender) root() float64 { return math.Sqrt(float64(len(c.returns))) }

func (c *contender) deviation() float64 {
	if len(c.returns) < 2 {
		return 0
	}
	return stat.StdDev(c.returns, nil)
}

// margin is how far the mean may lie from the plan's true worth, by Student's t at 95%.
func (c *contender) margin() float64 {
	const least = 4
	if len(c.returns) < least {
		return math.Inf(1)
	}
	return distuv.StudentsT{Sigma: 1, Nu: float64(len(c.returns) - 1)}.Quantile(0.975) * c.deviation() / c.root()
}

// deviation returns the widest spread of any plan's returns. A few trials understate a plan's own.
func (r *race) deviation() (widest float64) {
	for _, c := range r.contenders {
		widest = max(widest, c.deviation())
	}
	return widest
}

// next returns the plan to try. Each has a few trials first, and the first plan a few more. From then on
// the one that would be handed out has at least every other.
func (r *race) next() *contender {
	const first, others, deviations = 4, 2, 2
	for i, c := range r.contenders {
		if c.inherited || len(c.returns) < others || i == 0 && len(c.returns) < first {
			return c
		}
	}
	if winner := r.winner(); r.trying != winner { // or a run of bad luck would stay on as what it earns
		return winner
	}
	spread := deviations * r.deviation()
	return slices.MaxFunc(r.contenders, func(a, b *contender) int {
		return cmp.Compare(a.mean()+spread/a.root(), b.mean()+spread/b.root())
	})
}

// winner returns the first plan, unless another has earned more by two standard errors. It is nil if there is none.
func (r *race) winner() (best *contender) {
	if r == nil || r.contenders == nil {
		return nil
	}
	best = r.contenders[0]
	for _, c := range lists.Keep(r.contenders[1:], func(c *contender) bool { return len(c.returns) > 1 }) {
		if c.mean()-best.mean() > 2*r.deviation()*math.Hypot(1/c.root(), 1/best.root()) {
			best = c
		}
	}
	return best
}

// keptIn returns a model of all the steps with the plan's policy, which states what it has earned.
func (c *contender) keptIn(model *piaget.Model) *piaget.Model {
	if p := c.policy(); len(c.returns) > 0 && !c.inherited && p.Trials == nil {
		p.Trials = &rule.Trials{Episodes: len(c.returns), Truncated: c.truncated, Earned: c.mean(), Error: c.deviation() / c.root(), Expected: p.Worth}
		if math.Abs(p.Worth-c.mean()) > c.margin() || p.Myopic {
			p.Worth = c.mean()
		}
	}
	return model.WithPolicyOf(c.savablePlan.keptIn(c.madeOn))
}
