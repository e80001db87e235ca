package logfile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

const (
	manySymbols = 1000 // more than a set of actions is likely to have
	fewValues   = 32   // so few never make a measurement or a counter
	fewestIds   = 20   // so many cells that hardly repeat are ids or free text
)

// rowCounter is the objection for which a column is set aside. The others make it one of ids.
const rowCounter = "a row counter"

// counterName matches what pandas, pm4py and loggers call the number of a row, which may skip or start anew.
var counterName = regexp.MustCompile(`^(Unnamed: \d+|@@index|RECORD|RecNum|#|No\.|Scan)$`)

// eventName matches the likes of event, Activity Name and concept:name, but not event_id.
var eventName = regexp.MustCompile(`^(event|activity|action|command|operation|op|state|status|output|response|symbol|concept)([ _.:-]?(name|type))?$`)

// survey looks at the first rows, to find the columns of numbers and of ids, and set aside those that count rows.
// It returns the columns that have to be judged by later rows.
func survey(t *input, cs columns, claims []claim, rows []table.Row, whole bool) (late []lateColumn) {
	namesLikeData, withCommas := 0, cs.commaColumns(t, rows)
	for i := range cs {
		c := &cs[i]
		if !c.isJudged(t) {
			continue
		}
		spell := func(text string) (string, bool) { return cell.Number(text, t.Separator) }
		if slices.Contains(withCommas, i) {
			spell = t.Spell
		}
		p := newProfile(rows, i, spell)
		if _, ok := cell.Number(c.Name, t.Separator); ok || p.counts[c.Name] > 0 {
			namesLikeData++
		}
		why, named := p.objection(*c, whole, cs.mayHoldEvents(i)), claims[i].strength == byName
		if t.Notation.Text != nil {
			why = p.textObjection(c.Name)
		}
		// Only later rows can tell if there has been next to nothing, or a placeholder outweighs the numbers.
		unclear := p.numbers == 0 && !whole && why == "" || p.numbers > 0 && p.words > 0
		switch {
		case unclear && t.Notation.Text == nil && !c.Discrete && beginsLate(rows, i):
			late = append(late, lateColumn{index: i, named: named})
		case (why == rowCounter || why != "" && cs.isAlone(i)) && !named && !c.Discrete:
			c.Role, c.Why = SetAside, why
		case why != "" && why != rowCounter && !c.Discrete && !(named && p.holdsNumbers()):
			c.Ids, c.Why = true, why
		case p.holdsNumbers():
			c.Numbers = true
		case t.Notation.Text == nil: // nobody can respell a program's messages
			p.noteDoubts(t, c.Name)
		}
	}
	if names := t.header.Names; 2*namesLikeData > len(names) && !slices.ContainsFunc(names, table.HasMeaning) {
		t.Notef(t.header.Line, "the column names %s look like data; if they are, add a header", table.List(names))
	} else if hint := format.SeparatorHint(t.header.Names); hint != "" {
		t.Notef(t.header.Line, "%s", hint)
	}
	return late
}

// isJudged reports whether it is for a column's cells to tell what kind it is.
func (c Column) isJudged(t *input) bool {
	return c.isLearned() && !c.isFlag() && !slices.Contains(t.header.Symbols, c.Name)
}

// isAlone reports whether no other column is learned, so that there is nothing to relate ids to.
func (cs columns) isAlone(i int) bool {
	return !slices.ContainsFunc(cs[:i], Column.isLearned) && !slices.ContainsFunc(cs[i+1:], Column.isLearned)
}

// mayHoldEvents reports whether a column is the very thing that a log is about, so that in a short one it need not repeat.
func (cs columns) mayHoldEvents(i int) bool {
	isOutput := func(c Column) bool { return c.Role == Output }
	alone := !slices.ContainsFunc(cs[i+1:], isOutput) && !slices.ContainsFunc(cs[:i], isOutput)
	return cs[i].Role == Input || alone || eventName.MatchString(table.Key(cs[i].Name))
}

// A sighting is a value and the line on which it first stands.
type sighting struct {
	value string
	line  int
}

// A profile sums up the first cells of one column.
type profile struct {
	counts          map[string]int
	values          []sighting // the distinct ones, in order
	late            int        // values first seen in the second half of the rows
	numbers, words  int        // cells of each kind, not counting the likes of NA
	distinctNumbers int
	firstWord       sighting
	fractions       bool // some number is not whole
	counter         bool // each row holds one more than the last
	mostlyCounts    bool // nine in ten do
}

func newProfile(rows []table.Row, column int, spell func(string) (string, bool)) *profile {
	p := &profile{counts: map[string]int{}}
	previous, jumps := 0, 0
	for i, r := range rows {
		value := r.Cells[column]
		if number, ok := spell(value); ok {
			value = number
			p.numbers++
			if p.counts[value] == 0 {
				p.distinctNumbers++
			}
			p.fractions = p.fractions || strings.Contains(number, ".")
		} else if value != "" && !cell.MeansMissing(value) {
			p.words++
			if p.words == 1 {
				p.firstWord = sighting{value, r.Line}
			}
		}
		if 10*jumps <= len(rows) {
			n, err := strconv.Atoi(value)
			if err != nil || i > 0 && n != previous+1 {
				jumps++
			}
			previous = n
		}
		if value == "" {
			continue
		}
		p.counts[value]++
		if p.counts[value] == 1 {
			p.values = append(p.values, sighting{value, r.Line})
			if 2*i >= len(rows) {
				p.late++
			}
		}
	}
	p.counter, p.mostlyCounts = jumps == 0, 10*jumps <= len(rows)
	return p
}

// objection returns why the column should be learned neither as symbols nor as a measurement, or "".
func (p *profile) objection(c Column, wholeLog, events bool) string {
	distinct := len(p.values)
	implied, _ := defaultRole(c.Name)
	stillGrowing := !wholeLog && distinct > manySymbols && 3*p.late > distinct
	cells := p.numbers + p.words
	unique := !events && cells >= fewestIds && 20*distinct >= 19*cells && (distinct > fewValues || p.words > p.numbers)
	switch {
	case p.mostlyCounts && counterName.MatchString(c.Name), p.counter && distinct > fewValues && implied != Input:
		return rowCounter
	case distinct <= fewValues && !unique, distinct <= manySymbols && implied == Input:
		return ""
	case p.measurement() && (p.fractions || 100*distinct < 99*p.numbers || p.dense()):
		return ""
	case p.estimatedValues() <= experience.MaxValues && !stillGrowing && !unique:
		return ""
	case p.numbers > p.words:
		return fmt.Sprintf("ids or a running total (%s)", p.variety())
	}
	return fmt.Sprintf("ids or free text (%s)", p.variety())
}

func (p *profile) holdsNumbers() bool { return p.numbers > 0 && p.words == 0 || p.measurement() }

// measurement reports a column of many numbers, among which a word can only stand for a lack of one.
func (p *profile) measurement() bool {
	return p.numbers > p.words && p.distinctNumbers > fewValues && len(p.values)-p.distinctNumbers <= fewValues
}

// dense reports whether whole numbers that hardly repeat go up and down, and keep too close together,
// or each to the last, or too much to one part of their range, to be ids.
func (p *profile) dense() bool {
	var numbers []float64
	for _, s := range p.values {
		if x, err := strconv.ParseFloat(s.value, 64); err == nil {
			numbers = append(numbers, x)
		}
	}
	steps := 0.0
	for i := 1; i < len(numbers); i++ {
		steps += math.Abs(numbers[i] - numbers[i-1])
	}
	extent := slices.Max(numbers) - slices.Min(numbers)
	return !slices.IsSorted(numbers) && (extent < 1e5 || 8*steps < extent*float64(len(numbers)) || bunched(numbers))
}

// bunched reports whether the middle half of many numbers takes up under a third of their range. That of random ids takes up half.
func bunched(numbers []float64) bool {
	const fewest = 100
	sorted, n := slices.Sorted(slices.Values(numbers)), len(numbers)
	return n >= fewest && 3*(sorted[3*n/4]-sorted[n/4]) < sorted[n-1]-sorted[0]
}

func (p *profile) variety() string {
	return fmt.Sprintf("%d different values in %d cells", len(p.values), p.numbers+p.words)
}

// estimatedValues is the Chao1 estimate of how many values the column draws from, seen or not.
// It tells ids, which never repeat, from a large alphabet in a short log, where some symbols do.
func (p *profile) estimatedValues() int {
	once, twice := 0, 0
	for _, count := range p.counts {
		switch count {
		case 1:
			once++
		case 2:
			twice++
		}
	}
	return len(p.values) + once*(once-1)/(2*(twice+1))
}

// noteDoubts points out where a column of symbols may not say what its author meant.
func (p *profile) noteDoubts(t *input, name string) {
	if p.words > 0 && p.numbers >= p.words {
		hint := ""
		if p.words == 1 && p.firstWord.line == t.header.Line+1 {
			hint = "; if the row holds units, delete it"
		}
		t.Notef(p.firstWord.line, "%s is not a plain number, so all of column %s is read as symbols, exactly as written%s",
			table.Quote(p.firstWord.value), table.Quote(name), hint)
	}
	var saidMissing, saidAlike bool
	alike := map[string]string{}
	for _, s := range p.values {
		if cell.MeansMissing(s.value) && !saidMissing {
			saidMissing = true
			t.Notef(s.line, "%s in column %s is read as a symbol; leave the cell empty if the value is missing", table.Quote(s.value), table.Quote(name))
		}
		folded := likeness(s.value)
		if other, ok := alike[folded]; ok && !saidAlike {
			saidAlike = true
			t.Notef(s.line, "%s and %s in column %s are read as different symbols; spell them alike if they are one",
				table.Quote(other), table.Quote(s.value), table.Quote(name))
		}
		alike[folded] = s.value
	}
}
