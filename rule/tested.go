package rule

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/internal/terminal"
)

// Tested says how far a run's experiments bear its model out.
type Tested struct {
	// Settled says that the model has long passed every test.
	Settled bool `json:"settled"`
	// Reason says why it has not settled.
	Reason Reason `json:"reason,omitempty"`
	// Steps are the run's, resets included. The last SinceSurprise of them went as expected.
	Steps         int `json:"steps"`
	SinceSurprise int `json:"since_surprise"`
	// States are those of the model as a flat machine, or 0 if the experiments were given up.
	States int `json:"states"`
	// CompleteUpTo is the number of states up to which any deterministic system that differs from the model
	// would have been caught, or 0.
	CompleteUpTo int `json:"complete_up_to"`
	// Conflict is a shortest sequence of actions that gave two Answers after a reset, or nil.
	Conflict []string `json:"conflict"`
	Answers  []Answer `json:"answers,omitempty"`
	// Cycle holds, for some leaks, the answers that come round as the same episodes are repeated.
	Cycle []string `json:"cycle,omitempty"`
	// AtReset holds what the sensors showed at every reset, if anything.
	AtReset map[string]string `json:"at_reset,omitempty"`
	// Untried are the transitions that no step has taken, so that the model can only guess at them.
	Untried []Untried `json:"untried,omitempty"`
}

// A Reason says why a model has not settled.
type Reason string

// The reasons. After any but the first three, the agent has given up experimenting and acted at random.
const (
	CutShort     Reason = "cut short"
	RulesDiffer  Reason = "rules differ"  // the model does not do all that the tested machine does
	FlakyAnswers Reason = "flaky answers" // but few enough for a majority vote
	LeakingReset Reason = "leaking reset"
	ChanceAtWork Reason = "chance"
	StartsDiffer Reason = "starts differ"
	TooLarge     Reason = "too large"
	ManyActions  Reason = "too many actions"
	TakesIds     Reason = "takes ids"
)

// An Answer is one of the outputs that a conflict's actions gave, in so many Episodes.
type Answer struct {
	Output   string `json:"output"`
	Episodes int    `json:"episodes"`
	// Before holds, where the reset leaks, the episodes that bring this answer about in the next one.
	Before [][]string `json:"before,omitempty"`
}

// Untried holds the Actions that were never taken in a state, and a shortest way there from a reset.
type Untried struct {
	After   []string `json:"after"`
	Actions []string `json:"actions"`
}

// Headline sums the tests up in a few words.
func (t Tested) Headline() string {
	switch {
	case t.Settled:
		return "Tested: settled"
	case t.Reason == LeakingReset:
		return "Tested: not settled, as the reset leaks state"
	case t.Conflict != nil:
		return "Tested: not settled, as the same actions gave two answers"
	case t.Reason == CutShort:
		return "Tested: not settled, as the run was cut short"
	case t.Reason == RulesDiffer:
		return "Tested: not settled"
	}
	return "Tested: not settled, as the experiments were given up"
}

// Sentences say what was tested, and how to go on.
func (t Tested) Sentences() (sentences []string) {
	if t.States > 0 {
		sentences = append(sentences, fmt.Sprintf("The model has %s. The last %d of %s brought no surprise.",
			phrase.Plural(t.States, "state"), t.SinceSurprise, phrase.Plural(t.Steps, "step")))
	}
	if t.CompleteUpTo > 0 {
		sentences = append(sentences, completeness(t.CompleteUpTo))
	} else if t.Settled {
		sentences = append(sentences, "No complete test was made: that takes resets, and episodes long enough for every test.")
	}
	sentences = append(sentences, t.conflictSentences()...)
	sentences = append(sentences, t.UntriedSentences()...)
	return append(sentences, remedies[t.Reason]...)
}

var remedies = map[Reason][]string{
	CutShort: {
		"States may be missing, and rules wrong however sure they look.",
		"To go on, run again with --from MODEL, and without --steps.",
	},
	RulesDiffer: {
		"The rules leave out part of the machine that passed the tests.",
		"Allow more --max-hidden, leave out --noise, or have the adapter give numbers as symbols.",
	},
	FlakyAnswers: {
		"Each surprise was then repeated before it was believed.",
		"For a verdict, make the answers repeat (timeouts, nonces, a reset that leaks), and run again.",
	},
	LeakingReset: {
		"No hidden element is supposed, since the leak would pass for some.",
		"Make the reset clear that state, and run again without --from.",
	},
	ChanceAtWork: {
		"The agent went on at random. If the system has chance in it, more --steps improve the odds.",
		"If it should have none, its answers are flaky or its reset leaks: mend that, and run again.",
	},
	StartsDiffer: {
		"Resets show different things, so the agent acted at random. More --steps may improve the rules.",
		"For a verdict, have every reset lead to the same state.",
	},
	TooLarge: {
		"No machine of a manageable size gives the steps, so the agent went on at random.",
		"More --steps may improve the rules. For a verdict, offer fewer actions or coarser answers.",
	},
	TakesIds: {
		"The actions take ids, which no finite machine covers, so the agent acted at random.",
		"More --steps may improve the rules. For a verdict, list a few values in place of each \"id\".",
	},
	ManyActions: {
		"The actions are too many to try each, so the agent acted at random.",
		"More --steps may improve the rules. For a verdict, offer a list of a few.",
	},
}

func (t Tested) conflictSentences() (sentences []string) {
	for _, answer := range t.Answers {
		var actions []string
		for _, episode := range append(slices.Clip(answer.Before), t.Conflict) {
			actions = append(append(actions, "reset"), episode...)
		}
		sequence, times := sequenceOf(actions), phrase.Times(answer.Episodes)
		if t.Cycle != nil {
			return []string{fmt.Sprintf("%s, over and over -> %s, and round again", sequence, sequenceOf(t.Cycle))}
		} else if t.Reason == LeakingReset {
			times = "every time, taken in turn"
		}
		sentences = append(sentences, fmt.Sprintf("%s -> %s (%s)", sequence, phrase.Quote(answer.Output), times))
	}
	return sentences
}

// UntriedSentences count the untried transitions, and name the first few.
func (t Tested) UntriedSentences() (sentences []string) {
	const mostStates = 3
	count := 0
	for _, u := range t.Untried {
		count += len(u.Actions)
	}
	if count == 0 {
		return nil
	}
	sentences = []string{fmt.Sprintf("Never tried, and so guessed: %s.", phrase.Plural(count, "transition"))}
	for _, u := range t.Untried[:min(len(t.Untried), mostStates)] {
		sentences = append(sentences, fmt.Sprintf("After %s: %s.", sequenceOf(append([]string{"reset"}, u.After...)), sequenceOf(u.Actions)))
	}
	if len(t.Untried) > mostStates {
		sentences = append(sentences, "`piaget show MODEL --format json` names them all.")
	}
	return sentences
}

func sequenceOf(actions []string) string {
	var quoted []string
	for _, action := range actions {
		quoted = append(quoted, phrase.Quote(action))
	}
	return strings.Join(quoted, ", ")
}

// String returns the headline and the sentences in lines that fit a terminal.
func (t Tested) String() string {
	text := t.Headline() + "\n"
	for _, sentence := range t.Sentences() {
		text += terminal.Wrap("  ", "    ", sentence, math.MaxInt)
	}
	return text
}
