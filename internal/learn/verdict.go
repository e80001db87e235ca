package learn

// How much of a log is explained, and what would help.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/terminal"
	"github.com/piaget/piaget/rule"
)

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
func (l *Learner) Verdict() rule.Verdict {
	const leastSteps = 20
	var v rule.Verdict
	scores, replayed := l.Scores(), l.replay()
	symbols := addSymbols(&v, replayed)
	portions := slices.Concat(symbols, addSequences(&v, l.wording()), addControls(&v, l.wording()), addMeasurements(&v, l.wording(), scores))
	switch {
	case l.steps < leastSteps || len(portions) == 0 && l.laws != nil:
		return rule.Verdict{Grade: rule.Unconfirmed, Findings: v.Findings, Advice: []string{"A longer log would help."}}
	case len(portions) == 0:
		return rule.Verdict{Grade: rule.Unconfirmed, Findings: []string{"No output ever varied."}, Advice: []string{"A log in which the system does more would help."}}
	}
	v.Grade = overall(portions)
	addWorst(&v, portions)
	if 2*len(symbols) <= len(portions) {
		v.Advise(v.Grade != rule.Explained, "The rest may be noise, or driven by something that the log lacks. If so, log that too.")
	} else if meanShare(symbols) >= rule.PartlyShare && !confirm(&v, replayed, scores) {
		v.Grade = rule.Unconfirmed
		v.Advise(true, explain.MoreSteps)
	} else {
		v.Unlearned = meanShare(symbols) < rule.PartlyShare
		v.Advise(v.Unlearned && len(l.theory.Elements) > 0, explain.MadeUp)
		v.Advise(v.Grade != rule.Explained, sum(replayed).diagnosis()...)
	}
	v.Advise(v.Grade != rule.Explained && len(l.layout.Inputs) == 0 && len(l.layout.Outputs) > 1, "If some columns are set from outside, name them with --inputs.")
	return v
}

// overall grades outputs by their mean. It is the best or the worst grade only if that is fair to each.
func overall(portions []portion) rule.Grade {
	grade := rule.GradeOf(meanShare(portions))
	switch {
	case grade == rule.Explained && slices.ContainsFunc(portions, func(p portion) bool { return p.share < rule.MostlyShare }):
		return rule.MostlyExplained
	case grade == rule.Unexplained && slices.ContainsFunc(portions, func(p portion) bool { return p.share >= rule.PartlyShare }):
		return rule.LittleExplained
	}
	return grade
}

// addSymbols judges each output by the share of a blind guess's errors that the rules avoid: Goodman
// and Kruskal's lambda.
func addSymbols(v *rule.Verdict, replayed []accuracy) (portions []portion) {
	for _, a := range replayed {
		portions = append(portions, portion{a.column, max(1-float64(a.wrong)/float64(a.guessedWrong), 0)})
	}
	if total := sum(replayed); total.steps > 0 {
		v.Find("The rules miss %d of %d results (%s). Guessing the commonest or last value misses %d.",
			total.wrong, total.steps, phrase.Percent(total.share(total.wrong)), total.guessedWrong)
	}
	return portions
}

// addSequences judges each signal of a sequence by the share of cycles that kept to its steps.
func addSequences(v *rule.Verdict, w explain.Wording) (portions []portion) {
	if w.Laws == nil {
		return nil
	}
	for _, q := range w.Laws.Sequences {
		v.Find("%d of %s keep to a sequence of %s.", q.Cycles-q.Exceptions, phrase.Plural(q.Cycles, "cycle"), phrase.Plural(len(q.Steps), "step"))
		for _, c := range q.Signals {
			if w.Laws.Expects(c) && w.Laws.Control(c) == nil {
				portions = append(portions, portion{w.ColumnName(c), 1 - float64(q.Exceptions)/float64(q.Cycles)})
			}
		}
	}
	return portions
}

// addControls judges each control by the share of its switches that have a cause, or by less if
// its rules have more exceptions than that leaves.
func addControls(v *rule.Verdict, w explain.Wording) (portions []portion) {
	if w.Laws == nil {
		return nil
	}
	allCaused := 0
	all := 0
	allExceptions := 0
	for _, c := range w.Laws.Controls {
		caused := 0
		switches := 0
		exceptions := 0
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
			portions = append(portions, portion{w.ColumnName(c.Column), float64(caused) / float64(max(switches, caused+exceptions))})
		}
		allCaused += caused
		all += switches
		allExceptions += exceptions
	}
	if all > 0 {
		v.Find("The controls give a cause for %d of %d switches, with %s.", allCaused, all, phrase.Plural(allExceptions, "exception"))
	}
	return portions
}

// addMeasurements judges each measurement by its error against the last value's. No reading is free of
// noise, so half of that counts as all. A bare range explains nothing, though on noise it beats the last value.
func addMeasurements(v *rule.Verdict, w explain.Wording, scores []Score) (portions []portion) {
	const well, barely = 0.5, 0.9 // times the last value's error
	if w.Laws == nil {
		return nil
	}
	bare := map[string]bool{}
	for _, m := range w.Measurements() {
		bare[m.Name] = !m.GoesBySomething() && !slices.ContainsFunc(m.Rules, func(r rule.Rule) bool { return r.Expect[0].Relation.Change })
	}
	loops := w.Loops()
	for _, l := range loops {
		v.Find("A control loop gives %s of the moves of %s.", phrase.Percent(l.Explained), phrase.Quote(l.Column))
		portions = append(portions, portion{l.Column, l.Explained})
	}
	var good, fair, poor, ranges int
	for _, s := range scores {
		if !s.Measured || s.BaselineError == 0 || slices.ContainsFunc(loops, func(l rule.Loop) bool { return l.Column == s.Output }) {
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
		v.Find("Measurements predicted, against the last value: %s.", strings.Join(counts, ", "))
	}
	if ranges > 0 {
		v.Find("Of %s only the usual range was found.", phrase.Plural(ranges, "measurement"))
	}
	v.Advise(poor > 0, "A slow reading is hard to predict better than by its last value. It is still checked.")
	return portions
}

// addWorst names the outputs that are explained least, if there are others.
func addWorst(v *rule.Verdict, portions []portion) {
	const most, longest = 4, 30
	poor := lists.Keep(portions, func(p portion) bool { return p.share < rule.MostlyShare })
	if len(poor) == 0 || len(poor) == len(portions) && len(poor) <= most {
		return
	}
	slices.SortStableFunc(poor, func(a, b portion) int { return cmp.Compare(a.share, b.share) })
	var names []string
	for _, p := range poor[:min(len(poor), most)] {
		names = append(names, terminal.Shorten(phrase.Quote(p.column), longest))
	}
	v.Find("Least explained: %s.", strings.Join(names, ", "))
}

// confirm reports whether the rules can be expected to hold on new steps. They can if they rest on
// situations that recur, or if earlier rules already did about as well on steps that were new to them.
func confirm(v *rule.Verdict, replayed []accuracy, scores []Score) bool {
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
		v.Find("The score on new steps is worse, since it is of the rules as they stood earlier.")
		return true
	}
	v.Find("But many situations were met only once or twice, and earlier rules did worse on new steps.")
	return false
}

// diagnosis says what is behind the errors, going by whether the same history gave the same result.
func (a accuracy) diagnosis() []string {
	if a.repeats < leastRepeats {
		return []string{
			"The rest may be chance, an input that the log lacks, or hidden state that was not found.",
			"Many episodes from a reset would tell which, as would experiments with `piaget run`.",
		}
	}
	differed := float64(a.differed) / float64(a.repeats)
	switch {
	case a.differed == 0:
		return []string{"Episodes that began alike went on alike, so the rest looks like hidden state, not chance.", explain.MoreSteps}
	case a.suggestsHiddenState():
		return []string{"Episodes that began alike parted at only " + phrase.Percent(differed) + " of steps, so the rest may be hidden state, or chance that comes later in an episode.", explain.MoreSteps}
	}
	return []string{
		"Episodes that began alike parted at " + phrase.Percent(differed) + " of steps: chance, noise or an unlogged input is at work.",
		"If there is such an input, log it. A longer log will not make chance predictable.",
	}
}
