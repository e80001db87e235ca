package diff

// A sensor's offset, gain or noise. Forecasts mostly go by a reading's own last value, which hides all
// three. So each measurement's level, spread and noise are compared, and so is its distance
// from what other columns give, which shows far smaller changes and tells a cause from its effects.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/moments"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// A relatedReading is a measurement that a law gives by other columns alone, with its residuals in each side's log.
type relatedReading struct {
	law       *measure.Law
	residuals [2][]float64
}

func relatedReadings(m *model.Model) (related []*relatedReading) {
	if m.Laws == nil {
		return nil
	}
	// A hidden element or a mode is deduced from the readings, and so would follow a faulty one.
	deduced := func(c int) bool { return c >= len(m.Vocabularies) }
	for i, law := range m.Laws.Invariants {
		if reads := law.Reads(); len(reads) > 0 && !slices.Contains(reads, law.Column) && !slices.ContainsFunc(reads, deduced) {
			related = append(related, &relatedReading{law: &m.Laws.Invariants[i]})
		}
	}
	return related
}

func (p *contender) noteResiduals(side int, f *measure.Follower) {
	for _, r := range p.related {
		r.residuals[side] = append(r.residuals[side], f.Residual(r.law))
	}
}

// A sensor is a column that both models have as a measurement. Columns go by their place in the hearing.
type sensor struct {
	place int
	moments.Change
	grain float64
}

// A tie is how a measurement's distance from what some other columns give has changed.
type tie struct {
	sensor
	reads []int
}

// sensorDifferences words the changes in how measurements read. It leaves out those that are mere effects: of
// another that is told, of switches that differ, or of other inputs.
func (h *crossEvaluation) sensorDifferences(switches []Difference) (differences []Difference) {
	sensors, ties := h.sensors(), h.ties()
	moved := h.regulated(switches) // the columns whose change is accounted for
	told := map[int]bool{}
	var wandering, driven []string
	for _, s := range sensors {
		name := h.columns[s.place]
		if moved[s.place] { // a control sets its level and its swings
			s.Level, s.Spread = false, false
			s.Noise = s.Noise && !slices.Contains(h.retuned, name)
		}
		switch {
		case !s.Any():
			if s.Wanders() {
				wandering = append(wandering, phrase.Quote(name))
			}
		case h.followsOthers(s.place, ties, moved):
			moved[s.place] = true
		case h.drivenOtherwise(s.place):
			driven = append(driven, phrase.Quote(name))
		default:
			moved[s.place], told[s.place] = true, true
			h.recalibrated[name] = s.Linear()
			differences = append(differences, Difference{Column: name, Before: s.describe(0), After: s.describe(1) + ": " + s.verdict()})
		}
	}
	slices.SortStableFunc(ties, func(a, b tie) int { return cmp.Compare(a.unexplained(sensors), b.unexplained(sensors)) })
	for _, t := range ties {
		involved := append([]int{t.place}, t.reads...)
		if !t.Any() || slices.Contains(h.retuned, h.columns[t.place]) || slices.ContainsFunc(involved, func(place int) bool { return told[place] }) {
			continue
		}
		for _, place := range involved {
			_, told[place] = h.grain(place) // a symbol may bear on many measurements
		}
		h.recalibrated[h.columns[t.place]] = t.Linear()
		differences = append(differences, t.difference(h.columns))
	}
	h.noteAbout(wandering, "the level of %s wanders too slowly to show a small offset")
	h.noteAbout(driven, "the level of %s follows inputs that differ between the logs")
	return differences
}

// unexplained returns the share of a tie's shift that its own column's level does not account for.
// Of the columns in a broken relation, the one to blame is that whose level has moved by as much.
func (t tie) unexplained(sensors []sensor) float64 {
	i := slices.IndexFunc(sensors, func(s sensor) bool { return s.place == t.place })
	if i < 0 || !t.Level {
		return math.Inf(1)
	}
	return math.Abs(sensors[i].Shift()/t.Shift() - 1)
}

// restates reports whether two relations may differ merely by an offset, a gain or a setting that has been told.
func (h *crossEvaluation) restates(rules ...*rule.Rule) bool {
	return slices.ContainsFunc(rules, func(r *rule.Rule) bool {
		e := r.Expect[0]
		return slices.Contains(h.retuned, e.Column) || e.Relation != nil && (h.recalibrated[e.Column] && !e.Relation.Change ||
			slices.ContainsFunc(e.Relation.Terms, func(t rule.Term) bool { return h.recalibrated[t.Column] || h.recalibrated[t.Other] }))
	})
}

// noteAbout adds a note about some columns, if there are any.
func (h *crossEvaluation) noteAbout(names []string, format string) {
	const most = 6
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("and %d more", len(names)-most+1))
	}
	if len(names) > 0 {
		h.notes = append(h.notes, fmt.Sprintf(format, strings.Join(names, ", ")))
	}
}

// grain returns the coarser of the steps to which the logs rounded a measurement, and whether both have it as one.
func (h *crossEvaluation) grain(place int) (grain float64, ok bool) {
	for _, p := range h.parties {
		c := slices.Index(p.places, place)
		if c < 0 || !explain.Measured(p.Model.Laws, c) {
			return 0, false
		}
		grain = max(grain, p.Model.Laws.Columns[c].Grain)
	}
	return grain, true
}

func (h *crossEvaluation) sensors() (sensors []sensor) {
	var scarce []string
	for c, place := range h.parties[0].places {
		grain, ok := h.grain(place)
		if !ok {
			continue
		}
		before, known := h.parties[0].summary.Measurements[c]
		after, knownAfter := h.parties[1].summary.Measurements[slices.Index(h.parties[1].places, place)]
		if known && knownAfter {
			sensors = append(sensors, sensor{place, moments.Compare(before, after), grain})
		} else {
			scarce = append(scarce, phrase.Quote(h.columns[place]))
		}
	}
	h.noteAbout(scarce, "a model has too few readings of %s to tell its level")
	return sensors
}

// ties returns the relations that were tried on both logs.
func (h *crossEvaluation) ties() (ties []tie) {
	for side, p := range h.parties {
		for _, t := range par.Map(len(p.related), func(i int) *tie { return h.tie(side, p.related[i]) }) {
			if t != nil {
				ties = append(ties, *t)
			}
		}
	}
	return ties
}

// tie returns nil for a relation that is loose in its own side's log, or whose errors wander there.
func (h *crossEvaluation) tie(side int, r *relatedReading) *tie {
	p := h.parties[side]
	place := p.places[r.law.Column]
	grain, shared := h.grain(place)
	if !shared {
		return nil
	}
	var profiles [2]moments.Profile
	for _, log := range []int{side, 1 - side} {
		profile, known := moments.NewProfile(r.residuals[log : log+1])
		if !known || log == side && (profile.Level.Wanders() || !p.tight(r.law.Column, profile.Level.Deviation)) {
			return nil
		}
		profiles[log] = profile
	}
	change := moments.Compare(profiles[0], profiles[1])
	// The errors of a nearly exact relation are those of rounding. Noise that matters widens their spread.
	resolution := max(grain/4, p.summary.Measurements[r.law.Column].Level.Deviation/1000)
	change.Level = change.Level && math.Abs(change.Shift()) > resolution
	change.Spread = change.Spread && math.Abs(profiles[1].Spread.Value-profiles[0].Spread.Value) > resolution
	change.Noise = false
	return &tie{sensor{place, change, grain}, lists.Pick(p.places, r.law.Reads())}
}

// tight reports whether a relation's error is a small part of how much its measurement varies. Cycles of
// much the same period give loose relations that hold only while they keep in step.
func (p *contender) tight(column int, deviation float64) bool {
	const share = 0.2
	profile := p.summary.Measurements[column]
	return profile.Total || deviation < share*profile.Level.Deviation
}

// regulated returns the columns that the switches which differ go by.
func (h *crossEvaluation) regulated(switches []Difference) map[int]bool {
	places := map[int]bool{}
	for _, name := range h.retuned {
		places[lists.IndexFold(h.columns, name)] = true
	}
	for _, d := range switches {
		for _, p := range h.parties {
			c := slices.Index(p.places, lists.IndexFold(h.columns, d.Column))
			if p.Follower == nil || p.Model.Laws.Control(c) == nil {
				continue
			}
			for _, read := range p.Model.Laws.Control(c).Reads() {
				if read < len(p.places) {
					places[p.places[read]] = true
				}
			}
		}
	}
	return places
}

// followsOthers reports whether a measurement keeps its relation to a symbol, or to a measurement that has moved.
func (h *crossEvaluation) followsOthers(place int, ties []tie, moved map[int]bool) bool {
	cause := func(read int) bool {
		_, isSensor := h.grain(read)
		return moved[read] || !isSensor
	}
	own := lists.Keep(ties, func(t tie) bool { return t.place == place })
	return !slices.ContainsFunc(own, func(t tie) bool { return t.Any() }) &&
		slices.ContainsFunc(own, func(t tie) bool { return slices.ContainsFunc(t.reads, cause) })
}

// drivenOtherwise reports whether a measurement is forecast from an input whose symbols have other shares in the two logs.
func (h *crossEvaluation) drivenOtherwise(place int) bool {
	for _, p := range h.parties {
		for _, law := range p.Model.Laws.Forecasts {
			differs := func(c int) bool { return c < p.Model.Theory.Logged() && h.inputDiffers(p.places[c]) }
			if p.places[law.Column] == place && slices.ContainsFunc(law.Reads(), differs) {
				return true
			}
		}
	}
	return false
}

func (h *crossEvaluation) inputDiffers(place int) bool {
	var t resultCounts
	for side, p := range h.parties {
		c := slices.Index(p.places, place)
		if c < 0 || c >= p.Model.Theory.Logged() || explain.Measured(p.Model.Laws, c) {
			return false
		}
		for i, symbol := range p.Model.Vocabularies[c].Symbols() {
			t.addMany(side, result{symbol: symbol}, p.summary.Inputs[c][i+1])
		}
	}
	saved, distance := t.weigh()
	return saved > convincingBits+mdl.Choice(len(h.columns)) && distance > leastDistance
}
