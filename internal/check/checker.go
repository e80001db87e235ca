// Package check reports where a log departs from a model. Inspectors yield findings, which are grouped into
// one incident for each cause.
package check

import (
	"cmp"
	"container/list"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/model"
)

// CheckOptions adjust a [Checker]. The zero value suits most uses.
type CheckOptions struct {
	// Sensitivity scales the false alarms that are tolerated on a normal log: at 1, which zero also means,
	// one incident in 10,000 rows. At 10 less is overlooked, and at 0.1 more.
	Sensitivity float64
	// Idle is the number of other episodes' steps after which an episode is over. Zero means [DefaultIdle].
	Idle int
	// Mute holds names or globs of columns that are passed over: they get no findings, and no rule goes by them.
	// The clock's name mutes gaps.
	Mute []string
	// Inspect has the checker keep an [Inspection] of each step, which takes longer.
	Inspect bool
}

// DefaultIdle is the usual [CheckOptions.Idle].
const DefaultIdle = 100_000

// usualTolerance is the false alarms a row at a sensitivity of 1.
const usualTolerance = 1e-4

// A Checker reports where a log departs from a model. It takes steps one at a time, keeps a fixed amount
// for each episode that is open, and never changes the model. One checker is for one goroutine.
type Checker struct {
	model      *model.Model
	idle       int
	inspectors []inspector
	rules      *ruleInspector
	missing    *missingInspector
	muting     *muting
	latest     *Inspection // or nil
	acceptances

	steps, incidents int
	episodes         map[string]*list.Element
	byAge            list.List // of *checked, the longest idle first
	early            map[*checked]bool
}

// An inspector is one source of findings. It keeps what it needs of each episode by the episode's name.
// Only a finding at an earlier line than the episode's latest needs to be given its Time.
type inspector interface {
	// inspect looks at an episode's next step.
	inspect(step experience.Step, report func(Finding))
	// end looks at an episode whose last step stood on a line, and forgets it.
	end(episode string, line int, report func(Finding))
	// caveats tells what the inspector cannot report at its tolerance, and why.
	caveats() []string
}

// A checked episode is one that is open.
type checked struct {
	name       string
	step, line int // its latest
	time       experience.Time
	quotes     [2]quote // its latest lines, in a text log
	incidentBuilder
	report func(Finding)
}

type quote struct {
	line int
	text string
}

// New returns a checker that has seen no step yet.
func New(m *model.Model, options CheckOptions) (*Checker, error) {
	if !(options.Sensitivity >= 0) || math.IsInf(options.Sensitivity, 1) {
		return nil, errors.New("the sensitivity must be a number above 0, such as 0.1 or 10")
	}
	if options.Idle < 0 {
		return nil, errors.New("the idle limit must be at least 1 row")
	}
	muting, err := newMuting(m.Layout, options.Mute)
	if err != nil {
		return nil, err
	}
	m = muting.apply(m)
	tolerance := usualTolerance * cmp.Or(options.Sensitivity, 1)
	rules := newRuleInspector(m, tolerance/4)
	missing := newMissingInspector(m, tolerance/4)
	rules.muted = muting.columns
	c := &Checker{
		muting: muting, acceptances: acceptances{accepted: m.Accepted},
		model: m, idle: cmp.Or(options.Idle, DefaultIdle), episodes: map[string]*list.Element{}, early: map[*checked]bool{},
		// Each source has a share of the false alarms.
		inspectors: []inspector{missing, rules, newWaitInspector(m, tolerance/4), newEndInspector(m, tolerance/4)},
		rules:      rules, missing: missing,
	}
	if options.Inspect {
		c.latest = &Inspection{}
		rules.inspection = c.latest
	}
	return c, nil
}

// Caveats tells what goes unreported at this sensitivity, because the training log held too much of it.
func (c *Checker) Caveats() (caveats []string) {
	for _, inspector := range c.inspectors {
		caveats = append(caveats, inspector.caveats()...)
	}
	return caveats
}

// Check looks at one more step, and returns the incidents that are over by now. A step without a
// Line is given its number among those checked.
func (c *Checker) Check(step experience.Step) (over []Incident, err error) {
	if err := model.CheckShape(c.model.Layout, step); err != nil {
		return nil, err
	}
	if c.rules.resample(step) {
		c.missing.model = c.rules.tracker.Model
	}
	c.steps++
	c.latest.reset()
	step = c.muting.hide(step)
	e := c.turnTo(step.Episode)
	if step.Line == 0 && c.model.Layout.SeenBefore && e.line > 0 {
		step.Line, step.Time = e.line, e.time // it holds what followed the episode's last row
	}
	step.Episode, step.Line = e.name, cmp.Or(step.Line, c.steps)
	e.step, e.line = c.steps, step.Line
	e.time = step.Time
	e.quotes = [2]quote{{step.Line, step.Text}, e.quotes[0]}
	e.rows++
	for _, inspector := range c.inspectors {
		inspector.inspect(step, e.report)
	}
	if step.Last {
		over = c.end(over, e)
	} else if len(e.open) > 0 {
		shifted := c.rules.shifted(e.name)
		over = e.close(over, func(i *openIncident) bool { return e.over(i, shifted) && !c.rules.upset(e.name, i.sequence) })
	}
	for c.byAge.Len() > 0 && c.steps-c.oldest().step >= c.idle {
		over = c.end(over, c.oldest())
	}
	return over, nil
}

// Pending returns the incidents that have begun and have not been reported yet, for when the next step
// may be long in coming. Each is returned again when it is over, if it has grown by then.
func (c *Checker) Pending() (pending []Incident) {
	for e := range c.early {
		for _, i := range e.open {
			if !i.Again {
				pending = e.tell(pending, i, true)
			}
		}
	}
	clear(c.early)
	slices.SortFunc(pending, func(a, b Incident) int { return cmp.Or(a.FirstLine-b.FirstLine, a.Number-b.Number) })
	return pending
}

// End ends every episode, as the end of a log does, and returns the last incidents.
func (c *Checker) End() (over []Incident) {
	c.latest.reset()
	for c.byAge.Len() > 0 {
		over = c.end(over, c.oldest())
	}
	return over
}

// Abandon ends the episodes whose rest was left out of the log, and returns their last incidents.
// Such an episode has not ended too soon.
func (c *Checker) Abandon(leftOut func(episode string) bool) (over []Incident) {
	c.latest.reset()
	for place := c.byAge.Front(); place != nil; {
		e := place.Value.(*checked)
		place = place.Next()
		if leftOut(e.name) {
			e.report = func(Finding) {}
			over = c.end(over, e)
		}
	}
	return over
}

// Withheld returns the number of incidents so far that were not reported, being like accepted ones.
func (c *Checker) Withheld() int { return c.withheld }

func (c *Checker) oldest() *checked { return c.byAge.Front().Value.(*checked) }

func (c *Checker) turnTo(name string) *checked {
	if place, ok := c.episodes[name]; ok {
		c.byAge.MoveToBack(place)
		return place.Value.(*checked)
	}
	e := &checked{name: strings.Clone(name)}
	e.acceptances = &c.acceptances
	e.report = func(f Finding) {
		if slices.Contains(c.muting.names, f.Column) {
			return
		}
		if f.Line == e.line {
			f.Time = e.time
		}
		if i := slices.IndexFunc(e.quotes[:], func(q quote) bool { return q.line == f.Line }); i >= 0 {
			f.Text = e.quotes[i].text
		}
		if !f.missing && f.sources == nil {
			f.sources = c.rules.sources(f.Column)
		}
		i := e.add(f)
		if i == nil {
			return
		}
		if i.Number == 0 {
			c.incidents++
			i.Number, i.Episode = c.incidents, e.name
		}
		if !i.Again {
			c.early[e] = true
		}
		if c.latest != nil {
			c.latest.Filed = append(c.latest.Filed, Filed{f, i.Number, e.name})
		}
	}
	c.episodes[e.name] = c.byAge.PushBack(e)
	return e
}

func (c *Checker) end(over []Incident, e *checked) []Incident {
	for _, inspector := range c.inspectors {
		inspector.end(e.name, e.line, e.report)
	}
	c.byAge.Remove(c.episodes[e.name])
	delete(c.episodes, e.name)
	delete(c.early, e)
	return e.close(over, func(*openIncident) bool { return true })
}
