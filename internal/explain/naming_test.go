package explain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/learn/learntest"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/rule"
)

// A system returns its next state and its answer. It starts at 0.
type system func(state int, action string) (int, string)

func (s system) model(t *testing.T, actions string, seed uint64) *model.Model {
	log := learntest.Log{Layout: experience.Layout{Inputs: []string{"action"}, Outputs: []string{"output"}, Episode: "episode"}}
	rng, words := rand.New(rand.NewPCG(seed, 2)), strings.Fields(actions)
	for episode := range 150 {
		state, output := 0, ""
		for range 20 {
			action := words[rng.IntN(len(words))]
			state, output = s(state, action)
			log.Steps = append(log.Steps, experience.Step{Episode: fmt.Sprint(episode), Inputs: []string{action}, Outputs: []string{output}})
		}
	}
	return log.Model(t)
}

// store has transactions, which an unknown command spoils: it is outside one, inside, or in a spoiled one.
func store(state int, action string) (int, string) {
	switch {
	case action == "MULTI":
		return max(state, 1), "OK"
	case action == "BAD":
		return 2 * min(state, 1), "unknown"
	case action == "EXEC":
		return 0, [...]string{"no_multi", "results", "aborted"}[state]
	case state > 0:
		return state, "QUEUED"
	}
	return state, "value"
}

func wantRules(t *testing.T, m *model.Model, wants ...string) {
	t.Helper()
	e := m.Explain()
	for _, want := range wants {
		if !slices.ContainsFunc(e.Rules, func(r rule.Rule) bool { return r.String() == want }) {
			t.Errorf("no %q in\n%v", want, e)
		}
	}
}

func TestStateIsNamedInTheLogsWords(t *testing.T) {
	looking := func(next func(state int, action string) int, shown func(state int) bool) system {
		return func(state int, action string) (int, string) {
			return next(state, action), fmt.Sprint(action == "look" && shown(state))
		}
	}
	positive := func(state int) bool { return state > 0 }
	for _, c := range []struct {
		actions, want string
		system        system
	}{
		{"on off look", "on came after off", looking(func(s int, a string) int { return map[string]int{"on": 1, "look": s}[a] }, positive)},
		{"flip look", "flip came an odd number of times", looking(func(s int, a string) int { return s ^ map[string]int{"flip": 1}[a] }, positive)},
		{"trip look look look wait", "trip has come", looking(func(s int, a string) int { return s | map[string]int{"trip": 1}[a] }, positive)},
		{"press look", "press count is 3", looking(func(s int, a string) int { return (s + map[string]int{"press": 1}[a]) % 5 }, func(s int) bool { return s == 3 })},
		{"press look look look wait", "press timer is running", looking(func(s int, a string) int { return max(s-1, map[string]int{"press": 4}[a]) }, positive)},
	} {
		wantRules(t, c.system.model(t, c.actions, 1), "action = look, if "+c.want+" -> output = true")
	}
}

func TestValuesAndSetsAreNamedByTheWayThere(t *testing.T) {
	m := system(store).model(t, "MULTI BAD EXEC GET", 1)
	wantRules(t, m, "action = GET, if MULTI is in effect -> output = QUEUED", "action = EXEC, if after MULTI then BAD -> output = aborted")
	e := m.Explain()
	if text := e.String(); !(strings.Index(text, "MULTI is in effect: ") < strings.Index(text, "Rules\n")) || !strings.Contains(text, "a group") {
		t.Errorf("the state is not explained first:\n%s", text)
	}
	if e.Machine == nil || len(e.Machine.States) != 3 {
		t.Fatalf("got the machine %v", e.Machine)
	}
	// Each state's name is a way there, after which the system does what the arcs say.
	for _, s := range e.Machine.States {
		state := 0
		if way, ok := strings.CutPrefix(s.Name, "after "); ok {
			for action := range strings.SplitSeq(way, " then ") {
				state, _ = store(state, action)
			}
		}
		for _, arc := range s.Arcs {
			if _, output := store(state, arc.Actions[0]); output != arc.Output {
				t.Errorf("%s, %v: the system gives %s", s.Name, arc, output)
			}
		}
	}
}

func TestGivenNamesAreFoundAgainInAModelThatHasGrown(t *testing.T) {
	m := system(store).model(t, "MULTI BAD EXEC GET", 1)
	e := m.Explain().Hidden[0]
	spoiled := e.Values[slices.IndexFunc(e.Names, func(n rule.ValueName) bool { return len(n.Way) == 2 })]
	names, err := m.Wording().Give(nil, "inside", e.Name, e.Groups[0].Values)
	if err == nil {
		names, err = m.Wording().Give(names, "spoiled", e.Name, []string{spoiled})
	}
	if err != nil {
		t.Fatal(err)
	}
	// A fourth state, inside a transaction too, takes no more commands.
	grown := system(func(state int, action string) (int, string) {
		switch {
		case action == "SEAL" && state == 1, action != "EXEC" && action != "GET" && state == 3:
			return 3, "sealed"
		case state == 3 && action == "EXEC":
			return 0, "committed"
		case action == "SEAL":
			return state, "refused"
		}
		return store(state, action)
	}).model(t, "MULTI BAD EXEC GET SEAL", 2)
	grown.Names = names
	wantRules(t, grown, "action = GET, if inside -> output = QUEUED", "action = EXEC, if spoiled -> output = aborted")

	door := learntest.Door(1000, 1, false).Model(t)
	door.Names = names
	if got := door.Explain().Unplaced; !slices.Equal(got, []string{"inside", "spoiled"}) {
		t.Errorf("in another system, the names that fit nothing are %q", got)
	}
}
