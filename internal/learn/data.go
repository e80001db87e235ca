package learn

// How a column comes to be kept as data, or as symbols again.

import (
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/payload"
)

// log returns the remembered steps, to be read as text.
func (l *Learner) log() payload.Log {
	return payload.Log{Table: l.memory.Recall(), Vocabularies: l.vocabularies, Inputs: len(l.layout.Inputs)}
}

// encode brings the symbols of the remembered data up to date.
func (l *Learner) encode() {
	if l.data != nil {
		l.memory.Keep(l.data.Encode(l.log()))
	}
}

// findData has the rules of data found anew. It reports whether some column's symbols have changed their meaning,
// so that theory and laws start over.
func (l *Learner) findData() (recoded bool) {
	if (l.hasTask || l.adviser != nil && !l.crowded()) && l.data == nil && l.layout.Ids == nil { // plans and machines are made over symbols
		return false
	}
	log := l.log()
	found := payload.Propose(log, l.briefs(log), l.data)
	if found == nil && l.data == nil {
		return false
	}
	recoded = !found.Extends(l.data)
	l.theory, l.unadvised = l.theory.WithDerived(placesOfGuards(l.laws, l.data, found)), nil
	if recoded {
		guards := len(found.AllGuards())
		frame := hidden.Frame{Inputs: len(l.layout.Inputs) + guards, Outputs: len(l.layout.Outputs), Derived: guards}
		l.theory, l.laws = hidden.NewTheory(frame).WithRecordOf(l.theory), nil
	}
	for c := range l.vocabularies {
		switch was, is := l.data.Of(c) != nil, found.Of(c) != nil; {
		case is && !was:
			l.memory.KeepText(c, log.Column(c))
		case was && !is:
			l.vocabularies[c] = &experience.Vocabulary{}
			l.memory.Number(c, l.vocabularies[c])
		}
	}
	l.data = found
	l.setGuards(found.AllGuards())
	l.encode()
	if recoded {
		l.promote()
	}
	return recoded
}

// setGuards replaces those of the data. The names of registers, and so some symbols, may change with them.
func (l *Learner) setGuards(guards []feature.Guard) {
	l.data = l.data.WithGuards(guards)
	for c := range l.vocabularies {
		if column := l.data.Of(c); column != nil {
			l.vocabularies[c] = payload.Words{Rules: l.data, Names: l.layout.Columns()}.Vocabulary(column)
		}
	}
}

func (l *Learner) briefs(log payload.Log) (briefs []payload.Brief) {
	for c, name := range l.layout.Columns() {
		briefs = append(briefs, payload.Brief{
			Ids:        slices.Contains(l.layout.Ids, name) || l.vocabularies[c].Len() == experience.MaxValues || l.data.Of(c) != nil && !experience.Fit(log.Texts[c]),
			Numbers:    slices.Contains(l.layout.Numbers, name),
			Symbols:    len(l.vocabularies) == 1 || l.layout.Notation.Text != nil && name == experience.Event,
			Controlled: l.laws != nil && l.laws.Expects(c),
		})
	}
	return briefs
}

// placesOfGuards returns where each derived input was before some guards took the place of earlier ones, or -1.
// Those of the laws come first, and stay.
func placesOfGuards(laws *measure.Laws, earlier, rules *payload.Rules) (places []int) {
	for i := range laws.DerivedInputs() {
		places = append(places, i)
	}
	for _, g := range rules.AllGuards() {
		place := payload.Place(earlier.AllGuards(), g)
		if place >= 0 {
			place += laws.DerivedInputs()
		}
		places = append(places, place)
	}
	return places
}

// withoutLevels returns laws that hold no input to its usual range if that is copied or added exactly, as then any number will do.
func withoutLevels(laws *measure.Laws, data *payload.Rules, inputs int) *measure.Laws {
	laws.Invariants = slices.DeleteFunc(laws.Invariants, func(law measure.Law) bool { return law.Column < inputs && data.Operand(law.Column) })
	return laws
}
