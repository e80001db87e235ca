package plan

// A decision list (Rivest 1987), learned by sequential covering. Most states have several actions that are
// equally good, and neighbours tend to share one, so a short list is usually as good as the whole table.

import (
	"maps"
	"slices"

	"github.com/piaget/piaget/internal/lists"
)

// A Case is a state, described by features with small values from 0, with the actions that are best there.
type Case struct {
	Features []int
	Best     []int
}

// A Rule takes an action in the cases that it is the first to match.
type Rule struct {
	// Values lists, for each feature, those that match. It is nil if all do.
	Values [][]int
	Action int
	Cases  []int
}

// Summarize returns a list of rules that takes a best action in every case. Each rule is the broadest
// that it finds for the cases left. Cases must differ in their features, and have a best action.
func Summarize(cases []Case) (rules []Rule) {
	var left []int
	for i := range cases {
		left = append(left, i)
	}
	for len(left) > 0 {
		actions := map[int]bool{}
		for _, i := range left {
			for _, action := range cases[i].Best {
				actions[action] = true
			}
		}
		var best Rule
		for _, action := range slices.Sorted(maps.Keys(actions)) {
			if rule := (cover{cases, left, action, map[test]bool{}}).rule(); len(rule.Cases) > len(best.Cases) {
				best = rule
			}
		}
		rules = append(rules, best)
		left = slices.DeleteFunc(left, func(i int) bool {
			_, taken := slices.BinarySearch(best.Cases, i)
			return taken
		})
	}
	return rules
}

type test struct{ feature, value int }

// A cover is a rule in the making, which matches the cases that have no banned value.
type cover struct {
	cases  []Case
	left   []int
	action int
	banned map[test]bool
}

func (c cover) suits(i int) bool { return slices.Contains(c.cases[i].Best, c.action) }

func (c cover) misses(i int) bool {
	for feature, value := range c.cases[i].Features {
		if c.banned[test{feature, value}] {
			return true
		}
	}
	return false
}

func (c cover) matched() []int { return slices.DeleteFunc(slices.Clone(c.left), c.misses) }

// rule bans values until the action suits all that match, and lifts the bans that turn out needless.
func (c cover) rule() Rule {
	var bans []test
	for matched := c.matched(); ; matched = slices.DeleteFunc(matched, c.misses) {
		ban, ok := c.worst(matched)
		if !ok {
			break
		}
		c.banned[ban] = true
		bans = append(bans, ban)
	}
	for _, ban := range bans {
		c.banned[ban] = false
		c.banned[ban] = slices.ContainsFunc(c.left, func(i int) bool {
			return c.cases[i].Features[ban.feature] == ban.value && !c.suits(i) && !c.misses(i)
		})
	}
	rule := Rule{Values: make([][]int, len(c.cases[0].Features)), Action: c.action, Cases: c.matched()}
	for _, ban := range bans {
		if values := &rule.Values[ban.feature]; c.banned[ban] && *values == nil {
			for _, i := range rule.Cases {
				*values = append(*values, c.cases[i].Features[ban.feature])
			}
			slices.Sort(*values)
			*values = slices.Compact(*values)
		}
	}
	return rule
}

// worst returns the value whose ban sheds most unsuited cases for each suited one, and keeps some of those.
func (c cover) worst(matched []int) (worst test, found bool) {
	type tally struct{ suited, unsuited float64 }
	tallies, suited := make([][]tally, len(c.cases[0].Features)), 0.0
	for _, i := range matched {
		one := tally{0, 1}
		if c.suits(i) {
			one = tally{1, 0}
			suited++
		}
		for feature, value := range c.cases[i].Features {
			tallies[feature] = lists.Reach(tallies[feature], value)
			tallies[feature][value].suited += one.suited
			tallies[feature][value].unsuited += one.unsuited
		}
	}
	most := 0.0
	for feature := range tallies {
		for value, t := range tallies[feature] {
			if gain := t.unsuited / (t.suited + 1); gain > most && t.suited < suited {
				worst, most = test{feature, value}, gain
			}
		}
	}
	return worst, most > 0
}
