package learn

// The paper setting: steps go to package calm as they come, and a reflection only takes over its tree.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/calm"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/phrase"
)

// A Setting chooses the method of learning.
type Setting string

// The settings.
const (
	DefaultSetting Setting = "default"
	// PaperSetting is CALM as published. It takes symbols only, forgets nothing, and has 4 hidden elements at most
	// unless [Options.MaxHidden] says otherwise. Observe refuses a step that is beyond it.
	PaperSetting Setting = "paper"
)

// Validate reports a setting that does not exist.
func (s Setting) Validate() error {
	if s != DefaultSetting && s != PaperSetting {
		return fmt.Errorf("unknown setting %q; use default or paper", s)
	}
	return nil
}

// Setting returns the method that the learner follows.
func (l *Learner) Setting() Setting { return l.options.Setting }

// SettingOf returns the method by which a model's rules were learned.
func SettingOf(m *model.Model) Setting {
	if m.Settings.Paper {
		return PaperSetting
	}
	return DefaultSetting
}

// The limits of the paper setting. The paper names none; its drink machine needs two elements.
const (
	usualElements, mostElements = 4, 32
	mostDeciders                = 20_000
	mostExpectations            = 200_000 // of all deciders together
	mostSymbols, mostFractions  = 1000, 32
	useDefault                  = "or use the default setting"
)

// published is CALM with the episodes that it follows. The methods of a nil one do nothing.
type published struct {
	*calm.Learner
	latest map[string]*calm.Step // by episode
	stamp  Change                // of the step at hand
}

// startPublished grows the tree from a model's remembered steps. For a model of this setting that gives its tree again.
func (l *Learner) startPublished(m *model.Model) error {
	elements := max(cmp.Or(l.options.MaxHidden, usualElements), 0)
	switch {
	case elements > mostElements:
		return fmt.Errorf("CALM as published takes a limit of at most %d hidden elements", mostElements)
	case m.Laws != nil || m.Data != nil:
		return errors.New("CALM as published takes symbols only, and the model has measurements, timers or data; start afresh, " + useDefault)
	}
	inputs := len(l.layout.Inputs)
	settings := calm.Settings{Effectors: inputs, Sensors: len(l.layout.Outputs), MaxElements: elements}
	settings.Judging = model.RewardOutputs(l.layout)
	p := &published{Learner: calm.New(settings), latest: map[string]*calm.Step{}}
	values := make([]experience.Value, len(l.vocabularies))
	for _, run := range m.Memory.Runs {
		for row := run.From; row < run.To; row++ {
			for c, column := range m.Memory.Columns {
				values[c] = column[row]
			}
			p.observe(experience.Step{Gap: row == run.From && !run.Starts, Last: row == run.To-1}, 0, values)
			if err := p.checkSize(); err != nil {
				return err
			}
		}
	}
	if journal := l.options.Journal; journal != nil {
		p.Journal = func(change calm.Change) { journal(l.worded(change, p.stamp)) }
	}
	l.published = p
	if m.Memory.Len() > 0 {
		l.theory = p.Theory(model.Sizes(l.vocabularies))
	}
	return nil
}

// checkPublished refuses a step that is beyond the paper setting, if that is the learner's.
func (l *Learner) checkPublished(step experience.Step) error {
	switch {
	case l.published == nil:
		return nil
	case l.full():
		return fmt.Errorf("CALM as published forgets nothing, and its memory of %d steps is full; allow it more, %s", l.capacity, useDefault)
	}
	for c, vocabulary := range l.vocabularies {
		symbol := step.Cell(c)
		if vocabulary.Len() < mostFractions || vocabulary.Value(symbol) != experience.Unseen {
			continue
		}
		if x := explain.ParseNumber(symbol); vocabulary.Len() >= mostSymbols || x > math.Floor(x) {
			return fmt.Errorf("CALM as published takes symbols only, and column %q looks like a measurement or an id, with more than %d values; leave it out, group its values, %s",
				l.layout.Columns()[c], vocabulary.Len(), useDefault)
		}
	}
	return l.published.checkSize()
}

// checkSize refuses a tree that has grown too large. A model holds it once for each output.
func (p *published) checkSize() error {
	if most := min(mostDeciders, mostExpectations/p.Sensors); p.Deciders() > most {
		return fmt.Errorf("CALM as published has grown past %d schemas, as it does on noise; leave out columns, %s", most, useDefault)
	}
	return nil
}

// observe gives CALM a step with its number and its columns' values.
func (p *published) observe(step experience.Step, number int, values []experience.Value) {
	if p == nil {
		return
	}
	p.stamp = Change{Step: number, Line: step.Line, Time: step.Time}
	action, seen := values[:p.Effectors], values[p.Effectors:]
	latest := p.latest[step.Episode]
	switch {
	case step.Gap:
		latest = p.Join(seen)
	case latest != nil:
		latest = p.Observe(latest, action, seen)
	case len(action) > 0 && slices.Max(action) == experience.Missing:
		latest = p.Start(seen)
	default:
		latest = p.Observe(p.Start(nil), action, seen)
	}
	if step.Last {
		delete(p.latest, step.Episode)
	} else {
		p.latest[strings.Clone(step.Episode)] = latest
	}
}

func (p *published) endEpisodes() {
	if p != nil {
		clear(p.latest)
	}
}

var changeKinds = [...]ChangeKind{
	calm.Differentiation: Differentiation, calm.Adjustment: Adjustment, calm.Integration: Integration, calm.NewElement: NewElement,
	calm.AbstractDifferentiation: AbstractDifferentiation, calm.AbstractAnticipation: AbstractAnticipation,
}

// worded completes an entry of the journal. It gives schemas in the paper's form, with the log's own words.
func (l *Learner) worded(change calm.Change, entry Change) Change {
	entry.Kind = changeKinds[change.Method]
	entry.Column = l.placeName(change.Place)
	var schemas []string
	for _, s := range change.Schemas {
		context := l.wordedVector(s.Context, 0, calm.Undefined)
		expectation := l.wordedVector(s.Expectation, len(l.layout.Inputs), calm.Unknown)
		schemas = append(schemas, fmt.Sprintf("(%s -> %s)", cmp.Or(context, "always"), cmp.Or(expectation, "#")))
	}
	entry.Text = cmp.Or(strings.Join(schemas, " "), "supposed, with 2 values")
	return entry
}

// wordedVector lists the values, but for one that is left out, of a vector that starts at some place of a context.
func (l *Learner) wordedVector(vector []experience.Value, start int, leftOut experience.Value) string {
	var parts []string
	for i, v := range vector {
		place := start + i
		var symbol string
		switch {
		case v == leftOut:
			continue
		case v == calm.Undefined:
			symbol = "#"
		case v == experience.Missing:
			symbol = "(none)"
		case place < len(l.vocabularies):
			symbol = phrase.Quote(l.vocabularies[place].Symbol(v))
		case v == calm.Set:
			symbol = "set"
		default:
			symbol = "clear"
		}
		parts = append(parts, phrase.Quote(l.placeName(place))+" = "+symbol)
	}
	return strings.Join(parts, ", ")
}

// placeName returns the name of a column or, past those, of a hidden element.
func (l *Learner) placeName(place int) string {
	if place < len(l.vocabularies) {
		return l.wording().ColumnName(place)
	}
	return l.wording().Name(l.theory.Feature(hidden.Hidden, place-len(l.vocabularies)))
}
