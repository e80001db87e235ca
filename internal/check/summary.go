package check

// An incident in an operator's words.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// The kinds of symptom. They are saved with an accepted incident.
const (
	tooHigh   = "high"
	tooLow    = "low"
	stuck     = "stuck"
	empty     = "empty"
	gap       = "gap"
	newValue  = "new"
	wrong     = "wrong"
	overdue   = "late"
	tooSoon   = "early"
	slow      = "slow"  // of a wait
	cutShort  = "short" // of an episode
	misstep   = "step"  // of a sequence
	otherKind = "other"
)

// A departure is what a finding shows, as data. An inspector may leave it out, and then the rule tells its like.
type departure struct {
	kind, detail string
	// off is how far a measurement was from the middle of its envelope, how many rows a gap lost, or how long a wait took.
	off float64
	// The envelope may be around a change from the last row, or else around what some other columns give.
	ofChange bool
	change   float64
	others   []string
}

// A tally sums up an incident's findings of one symptom, and of one direction of the change that was expected.
type tally struct {
	rule.Symptom
	first        Finding
	count        int
	offs, change float64 // sums
}

// note takes a finding into the tallies. A weak one alone is no symptom.
func (i *openIncident) note(f Finding) {
	const mostTallies = 1024 // a column may bring a new value in every row
	symptom := rule.Symptom{Column: f.Column, Kind: f.kind, Detail: f.detail, Size: math.Abs(f.off)}
	if f.kind == "" {
		symptom.Kind, symptom.Detail = otherKind, f.Rule
	}
	at := slices.IndexFunc(i.tallies, func(t tally) bool { return alike(t.Symptom, symptom) && t.first.change*f.change >= 0 })
	if at < 0 && (f.weak || len(i.tallies) == mostTallies) {
		return
	}
	if at < 0 {
		at, i.tallies = len(i.tallies), append(i.tallies, tally{Symptom: symptom, first: f})
	}
	t := &i.tallies[at]
	t.Size = max(t.Size, symptom.Size)
	t.count++
	t.offs += f.off
	t.change += f.change
}

// sumUp gives an incident, whose findings are in order, its summary and its symptoms, the culprit's first.
func (i *Incident) sumUp(tallies []tally) {
	culprit := i.Findings[0]
	rank := func(t tally) int {
		return numeric.Count(t.Column == culprit.Column) * (1 + numeric.Count(t.first.kind == culprit.kind) + numeric.Count(t.Kind == misstep && t.Detail == culprit.detail))
	}
	tallies = slices.SortedStableFunc(slices.Values(tallies), func(a, b tally) int { return cmp.Or(rank(b)-rank(a), b.count-a.count) })
	for _, t := range tallies {
		i.symptoms = append(i.symptoms, t.Symptom)
		i.Columns = lists.Including(i.Columns, t.Column)
	}
	i.Summary = tallies[0].words(i.ongoing)
	if i.ongoing && i.Start.Known() {
		i.Summary += " since " + i.Start.WordsBeside(i.End)
	}
	if others := i.Columns[1:]; len(others) > 0 {
		i.Summary += "; also affected: " + few(others)
	}
}

// words says what the column did, or has been doing if that is still going on.
func (t tally) words(ongoing bool) string {
	f, name, was := t.first, phrase.Quote(t.Column), " was "
	if ongoing {
		was = " has been "
	}
	seen, expected := phrase.Printable(f.Seen), phrase.Printable(f.Expected)
	switch t.Kind {
	case tooHigh, tooLow:
		return name + t.course(was)
	case stuck:
		return name + was + "stuck at " + seen
	case empty:
		return name + was + "without a reading"
	case gap:
		if t.count > 1 {
			return fmt.Sprintf("the log has %d gaps, of up to %s", t.count, phrase.Plural(int(t.Size), "row"))
		}
		return "the log has " + seen
	case newValue:
		return name + " showed " + seen + ", which it never did in training"
	case overdue, tooSoon:
		return name + t.switching()
	case wrong:
		return name + " showed " + seen + " instead of " + expected
	case slow:
		return "a step took too long: expected " + expected + ", saw " + seen
	case misstep:
		return t.Detail
	case cutShort:
		return "the episode ended too soon"
	}
	return name + ": expected " + expected + ", saw " + seen
}

// switching words a control's fault. A mode has no values to name.
func (t tally) switching() string {
	switch f := t.first; {
	case t.Detail == "":
		return " changed course too " + t.Kind
	case t.Kind == overdue:
		return " stayed at " + phrase.Printable(f.Seen) + " instead of going to " + phrase.Printable(f.Expected)
	}
	return " went to " + phrase.Printable(t.first.Seen) + " without its usual cause"
}

// course words how a measurement was off.
func (t tally) course(was string) string {
	f, off, change := t.first, t.offs/float64(t.count), t.change/float64(t.count)
	either := func(positive bool, yes, no string) string { return map[bool]string{true: yes, false: no}[positive] }
	size, seen := toDigits(math.Abs(off), 2), toDigits(numeric.Parse(f.Seen), 7)
	if t.count > 1 {
		size = "about " + size
	}
	switch share := off / change; {
	case f.ofChange && !f.averaged && t.count == 1:
		return " suddenly read " + seen + ", " + size + either(off > 0, " more", " less") + " than expected"
	case f.ofChange && math.Abs(share) < 1:
		return was + either(change > 0, "rising ", "falling ") + toDigits(100*math.Abs(share), 2) + either(share > 0, "% faster", "% slower") + " than usual"
	case f.ofChange:
		return was + either(off > 0, "gaining ", "losing ") + size + " a row more than usual"
	case len(f.others) > 0:
		return was + size + " too " + t.Kind + " for " + few(f.others)
	case t.count == 1:
		return was + "unusually " + t.Kind + ", at " + seen
	}
	return was + "unusually " + t.Kind
}

func toDigits(x float64, digits int) string {
	return numeric.Spell(numeric.Parse(strconv.FormatFloat(x, 'g', digits, 64)))
}

// few names up to three columns, as in "a, b and 4 more".
func few(columns []string) string {
	switch first := phrase.Quote(columns[0]); len(columns) {
	case 1:
		return first
	case 2:
		return first + " and " + phrase.Quote(columns[1])
	case 3:
		return first + ", " + few(columns[1:])
	default:
		return fmt.Sprintf("%s, %s and %d more", first, phrase.Quote(columns[1]), len(columns)-2)
	}
}
