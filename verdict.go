package piaget

// How much of a log is explained, and what would help.

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/terminal"
)

// A Verdict says how much of the outputs a model explains, and what would help with the rest.
type Verdict struct {
	Grade Grade `json:"grade"`
	// Findings are the figures behind the grade. Like the Advice, they are whole sentences.
	Findings []string `json:"findings"`
	Advice   []string `json:"advice,omitempty"`

	// unlearned says that the symbolic rules are too poor for their hidden elements to be believed.
	unlearned bool
}

// A Grade sums up a [Verdict].
type Grade string

// The grades, from the best.
const (
	Explained       Grade = "explained"
	MostlyExplained Grade = "mostly explained"
	PartlyExplained Grade = "partly explained"
	LittleExplained Grade = "little is explained"
	Unexplained     Grade = "nothing is explained"
	// Unconfirmed is for rules that fit the steps, when those are too few to bear the rules out.
	Unconfirmed Grade = "too few steps to tell"
)

// The least shares of the outputs that are explained, for each grade.
const (
	wholly = 0.995
	mostly = 0.8
	partly = 0.3
	little = 0.03
)

func gradeOf(share float64) Grade {
	switch {
	case share >= wholly:
		return Explained
	case share >= mostly:
		return MostlyExplained
	case share >= partly:
		return PartlyExplained
	case share >= little:
		return LittleExplained
	}
	return Unexplained
}

// String returns the verdict in lines that fit a terminal.
func (v Verdict) String() string {
	text := "Verdict: " + string(v.Grade) + "\n"
	for _, sentence := range slices.Concat(v.Findings, v.Advice) {
		text += terminal.Wrap("  ", "    ", sentence, math.MaxInt)
	}
	return text
}

// A portion is the share of one output that is explained, from 0 to 1.
type portion struct {
	column string
	share  float64
}

func meanShare(portions []portion) (mean float64) {
	for _, p := range portions {
		mean += p.share
	}
	return mean / float64(len(portions))
}

// Verdict judges the rules of the last reflection. Those for symbols are replayed on the remembered
// steps, since the [Learner.Scores] are of earlier rules. Controls are judged by the switches that they
// give a cause for, and measurements by their scores.
func (l *Learner) Verdict() Verdict {
	const leastSteps = 20
	var v Verdict
	scores, replayed := l.Scores(), l.replay()
	symbols := v.addSymbols(replayed)
	portions := slices.Concat(symbols, v.addControls(l.wording()), v.addMeasurements(l.wording(), scores))
	switch {
	case l.steps < leastSteps || len(portions) == 0 && l.laws != nil:
		return Verdict{Grade: Unconfirmed, Findings: v.Findings, Advice: []string{"A longer log would help."}}
	case len(portions) == 0:
		return Verdict{Grade: Unconfirmed, Findings: []string{"No output ever varied."}, Advice: []string{"A log in which the system does more would help."}}
	}
	v.Grade = overall(portions)
	v.addWorst(portions)
	if 2*len(symbols) <= len(portions) {
		v.advise(v.Grade != Explained, "The rest may be noise, or driven by something that the log lacks. If so, log that too.")
	} else if meanShare(symbols) >= partly && !v.confirm(replayed, scores) {
		v.Grade = Unconfirmed
		v.advise(true, moreSteps)
	} else {
		v.unlearned = meanShare(symbols) < partly
		v.advise(v.unlearned && len(l.theory.Elements) > 0, madeUp)
		v.advise(v.Grade != Explained, sum(replayed).diagnosis()...)
	}
	v.advise(v.Grade != Explained && len(l.layout.Inputs) == 0 && len(l.layout.Outputs) > 1, "If some columns are set from outside, name them with --inputs.")
	return v
}

const (
	moreSteps = "A longer log would help, and experiments with `piaget run` more so."
	madeUp    = "Do not rely on the hidden elements: they may be made up."
)

// overall grades outputs by their mean. It is the best or the worst grade only if that is fair to each.
func overall(portions []portion) Grade {
	grade := gradeOf(meanShare(portions))
	switch {
	case grade == Explained && slices.ContainsFunc(portions, func(p portion) bool { return p.share < mostly }):
		return MostlyExplained
	case grade == Unexplained && slices.ContainsFunc(portions, func(p portion) bool { return p.share >= partly }):
		return LittleExplained
	}
	return grade
}

func (v *Verdict) advise(applies bool, sentences ...string) {
	if applies {
		v.Advice = append(v.Advice, sentences...)
	}
}

func (v *Verdict) find(format string, args ...any) {
	v.Findings = append(v.Findings, fmt.Sprintf(format, args...))
}

// addSymbols judges each output by the share of a blind guess's errors that the rules avoid: Goodman
// and Kruskal's lambda.
func (v *Verdict) addSymbols(replayed []accuracy) (portions []portion) {
	for _, a := range replayed {
		portions = append(portions, portion{a.column, max(1-float64(a.wrong)/float64(a.guessedWrong), 0)})
	}
	if total := sum(replayed); total.steps > 0 {
		v.find("The rules miss %d of %d results (%s). Guessing the commonest or last value misses %d.",
			total.wrong, total.steps, percent(total.share(total.wrong)), total.guessedWrong)
	}
	return portions
}

// addControls judges each control by the share of its switches that have a cause, or by less if
// its rules have more exceptions than that leaves.
func (v *Verdict) addControls(w wording) (portions []portion) {
	if w.laws == nil {
		return nil
	}
	allCaused, all, allExceptions := 0, 0, 0
	for _, c := range w.laws.Controls {
		caused, switches, exceptions := 0, 0, 0
		for _, sw := range c.Switches {
			count := 0
			for _, cause := range sw.Causes {
				count += cause.Count
			}
			caused += min(count, sw.Count)
			switches += sw.Count
			exceptions += sw.Exceptions
		}
		if switches > 0 {
			portions = append(portions, portion{w.columnName(c.Column), float64(caused) / float64(max(switches, caused+exceptions))})
		}
		allCaused += caused
		all += switches
		allExceptions += exceptions
	}
	if all > 0 {
		v.find("The controls give a cause for %d of %d switches, with %s.", allCaused, all, plural(allExceptions, "exception"))
	}
	return portions
}

// addMeasurements judges each measurement by its error against the last value's. No reading is free of
// noise, so half of that counts as all. A bare range explains nothing, though on noise it beats the last value.
func (v *Verdict) addMeasurements(w wording, scores []Score) (portions []portion) {
	const well, barely = 0.5, 0.9 // times the last value's error
	if w.laws == nil {
		return nil
	}
	bare := map[string]bool{}
	for _, m := range w.measurements() {
		bare[m.Name] = !m.goesBySomething() && !slices.ContainsFunc(m.Rules, func(r Rule) bool { return r.Expect[0].Relation.Change })
	}
	var good, fair, poor, ranges int
	for _, s := range scores {
		if !s.Measured || s.BaselineError == 0 {
			continue
		}
		ratio := s.Error / s.BaselineError
		switch {
		case bare[s.Output]:
			ranges++
			ratio = 1
		case ratio <= well:
			good++
		case ratio <= barely:
			fair++
		default:
			poor++
		}
		portions = append(portions, portion{s.Output, min(max((1-ratio)/(1-well), 0), 1)})
	}
	var counts []string
	for i, n := range []int{good, fair, poor} {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, [...]string{" with half its error or less", " somewhat better", " hardly or no better"}[i]))
		}
	}
	if len(counts) > 0 {
		v.find("Measurements predicted, against the last value: %s.", strings.Join(counts, ", "))
	}
	if ranges > 0 {
		v.find("Of %s only the usual range was found.", plural(ranges, "measurement"))
	}
	v.advise(poor > 0, "A slow reading is hard to predict better than by its last value. It is still checked.")
	return portions
}

// addWorst names the outputs that are explained least, if there are others.
func (v *Verdict) addWorst(portions []portion) {
	const most, longest = 4, 30
	poor := lists.Keep(portions, func(p portion) bool { return p.share < mostly })
	if len(poor) == 0 || len(poor) == len(portions) && len(poor) <= most {
		return
	}
	slices.SortStableFunc(poor, func(a, b portion) int { return cmp.Compare(a.share, b.share) })
	var names []string
	for _, p := range poor[:min(len(poor), most)] {
		names = append(names, terminal.Shorten(quote(p.column), longest))
	}
	v.find("Least explained: %s.", strings.Join(names, ", "))
}

// confirm reports whether the rules can be expected to hold on new steps. They can if they rest on
// situations that recur, or if earlier rules already did about as well on steps that were new to them.
func (v *Verdict) confirm(replayed []accuracy, scores []Score) bool {
	var scored Score
	for _, s := range scores {
		if slices.ContainsFunc(replayed, func(a accuracy) bool { return a.column == s.Output }) {
			scored.Add(s)
		}
	}
	total := sum(replayed)
	gap := float64(scored.Wrong)/float64(max(scored.Steps, 1)) - total.share(total.wrong)
	gain := total.share(total.guessedWrong - total.wrong)
	if gap < gain/10 {
		return true
	}
	if total.share(total.rare) < gain/50 {
		v.find("The score on new steps is worse, since it is of the rules as they stood earlier.")
		return true
	}
	v.find("But many situations were met only once or twice, and earlier rules did worse on new steps.")
	return false
}

// diagnosis says what is behind the errors, going by whether the same history gave the same result.
func (a accuracy) diagnosis() []string {
	const leastRepeats = 30
	if a.repeats < leastRepeats {
		return []string{
			"The rest may be chance, an input that the log lacks, or hidden state that was not found.",
			"Many episodes from a reset would tell which, as would experiments with `piaget run`.",
		}
	}
	differed := float64(a.differed) / float64(a.repeats)
	switch {
	case a.differed == 0:
		return []string{"Episodes that began alike went on alike, so the rest looks like hidden state, not chance.", moreSteps}
	case differed < a.share(a.wrong)/3:
		return []string{"Episodes that began alike parted at only " + percent(differed) + " of steps, so much of the rest may be hidden state.", moreSteps}
	}
	return []string{
		"Episodes that began alike parted at " + percent(differed) + " of steps: chance, noise or an unlogged input is at work.",
		"If there is such an input, log it. A longer log will not make chance predictable.",
	}
}
